// SPDX-License-Identifier: GPL-2.0
/* Classifying branches, splitting filters with the hardware, and folding thunks. */
#include "kernel.h"

#include "branch_filter.h"
#include "thunk.h"

#define USER   0x400000ULL
#define KERNEL 0xffffffff81000000ULL

#define TEXT(bytes) (const u8 *)(bytes), sizeof(bytes) - 1

static enum branch_class classify(u64 from, u64 to, const u8 *text, u8 len)
{
	return branch_classify(&(struct branch){ from, to, 0 }, text, len, true);
}

static void each_instruction_has_its_class_behind_any_prefixes(void **state)
{
	static const struct {
		const u8 *text;
		u8 len;
		enum branch_class class;
	} cases[] = {
		{ TEXT("\x75\x02"), BRANCH_COND },
		{ TEXT("\x0f\x84\0\0\0\0"), BRANCH_COND },
		{ TEXT("\xe2\xfe"), BRANCH_COND },
		{ TEXT("\xe8\0\0\0\0"), BRANCH_CALL },
		{ TEXT("\xff\xd0"), BRANCH_IND_CALL },
		{ TEXT("\xff\x18"), BRANCH_IND_CALL },
		{ TEXT("\xff\x24\xc5"), BRANCH_IND_JUMP },
		{ TEXT("\xe9\0\0\0\0"), BRANCH_JUMP },
		{ TEXT("\xeb\x10"), BRANCH_JUMP },
		{ TEXT("\xc3"), BRANCH_RETURN },
		{ TEXT("\x0f\x05"), BRANCH_SYSCALL },
		{ TEXT("\x0f\x07"), BRANCH_SYSRET },
		{ TEXT("\xcd\x80"), BRANCH_INT },
		{ TEXT("\xcf"), BRANCH_IRET },
		{ TEXT("\xff\xc0"), BRANCH_UNKNOWN },
		{ TEXT("\x90"), BRANCH_UNKNOWN },
	};
	static const u8 prefixes[] = { 0x2e, 0x3e, 0x66, 0xf2, 0xf3, 0x41, 0x48 };

	for (size_t trial = 0; trial < 2000; trial++) {
		size_t i = trial % ARRAY_SIZE(cases), count = random_below(4);
		u8 text[BRANCH_MAX_INSN];

		for (size_t at = 0; at < count; at++)
			text[at] = random_element(prefixes);
		memcpy(text + count, cases[i].text, cases[i].len);
		assert_int_equal(classify(USER, USER + 64, text, count + cases[i].len),
				 cases[i].class);
	}
	/* In 32-bit code that prefix is an instruction. */
	assert_int_equal(branch_decode(TEXT("\x41\xc3"), false).class, BRANCH_UNKNOWN);
}

static void an_interrupt_is_not_taken_for_the_instruction_that_it_came_before(void **state)
{
	assert_int_equal(classify(USER, KERNEL, TEXT("\xff\xd0")), BRANCH_IRQ);
	assert_int_equal(classify(USER, KERNEL, TEXT("\x0f\x05")), BRANCH_SYSCALL);
	assert_int_equal(classify(KERNEL + 16, KERNEL + 2, TEXT("\x75\xf0")), BRANCH_COND);
	assert_int_equal(classify(KERNEL + 16, KERNEL + 4096, TEXT("\x75\xf0")), BRANCH_UNKNOWN);
	assert_int_equal(classify(USER, KERNEL, TEXT("")), BRANCH_UNKNOWN);
}

/* The sanitizer is the judge of reads. */
static void no_bytes_lead_a_decoder_past_their_end(void **state)
{
	static const u8 telling[] = { 0x0f, 0x01, 0x48, 0x66, 0x75, 0x84, 0xe8, 0xff };

	for (int trial = 0; trial < 50000; trial++) {
		struct branch branch = { KERNEL, KERNEL + random_below(300), 0 };
		u8 len = 1 + random_below(BRANCH_TEXT_SIZE), *text = malloc(len);

		for (u8 i = 0; i < len; i++)
			text[i] = random_below(2) ? random_element(telling) : random_below(256);
		assert_true(branch_classify(&branch, text, len, random_below(2)) <
			    BRANCH_CLASS_COUNT);
		assert_true(branch_find_fused(&branch, text, len) < len);
		free(text);
	}
}

static void a_fused_branch_is_the_one_that_leads_to_the_target(void **state)
{
	/* cmp $0x1074, %eax; je +0x20. The constant looks like a je too. */
	static const char text[] = "\x3d\x74\x10\0\0\x74\x20";

	assert_int_equal(branch_find_fused(&(struct branch){ USER, USER + 0x27, 0 }, TEXT(text)),
			 5);
	assert_int_equal(branch_find_fused(&(struct branch){ USER, KERNEL, 0 }, TEXT(text)), 0);
}

static const u32 kind_of_class[BRANCH_CLASS_COUNT] = {
	[BRANCH_COND] = BRANCH_KIND_COND,	  [BRANCH_CALL] = BRANCH_KIND_CALL,
	[BRANCH_IND_CALL] = BRANCH_KIND_IND_CALL, [BRANCH_RETURN] = BRANCH_KIND_RETURN,
	[BRANCH_IND_JUMP] = BRANCH_KIND_IND_JUMP, [BRANCH_JUMP] = BRANCH_KIND_JUMP,
};

/* Whatever else the hardware records, it records what is wanted, and software drops the rest. */
static void hardware_and_software_together_keep_what_was_asked(void **state)
{
	static const u32 thunks[] = { 0, BRANCH_KIND_RETURN, BRANCH_KIND_IND_JUMP };

	for (int trial = 0; trial < 20000; trial++) {
		struct branch_machine machine = { random_element(thunks), random_below(2),
						  random_below(2) };
		u64 request = random_below(1 << 20) & ~random_below(1 << 20) &
			      PMUSAMP_BRANCH_KNOWN & ~PERF_SAMPLE_BRANCH_CALL_STACK;
		struct branch_filter filter;
		u32 kinds;

		branch_filter_init(&filter, request, 1 + random_below(3), &machine);
		kinds = filter.kinds | (random_below(2) ? random_below(BRANCH_KIND_ALL) : 0);
		branch_filter_finish(&filter, kinds, &machine);

		for (int i = BRANCH_COND; i < BRANCH_CLASS_COUNT; i++) {
			bool recorded = kinds & (kind_of_class[i] ?: BRANCH_KIND_FAR);

			if (filter.classes & 1U << i)
				assert_true(recorded);
			else if (recorded)
				assert_true(filter.decodes && !filter.hardware_suffices);
		}
		assert_int_equal(filter.flags_tested & ~filter.flags_read, 0);
		assert_true(!filter.folds_thunks || filter.decodes);
		if (filter.save_type || filter.flags_wanted || filter.levels != PMUSAMP_LEVEL_USER)
			assert_false(filter.hardware_suffices);
	}
}

static void an_exact_hardware_filter_needs_no_decoding(void **state)
{
	struct branch_machine machine = { .thunk_kinds = BRANCH_KIND_RETURN };
	struct branch_filter filter;

	branch_filter_init(&filter, PERF_SAMPLE_BRANCH_IND_CALL, PMUSAMP_LEVEL_USER, &machine);
	branch_filter_finish(&filter, filter.kinds, &machine);
	assert_int_equal(filter.kinds, BRANCH_KIND_IND_CALL);
	assert_false(filter.decodes);

	branch_filter_init(&filter, PERF_SAMPLE_BRANCH_ANY, PMUSAMP_LEVEL_KERNEL, &machine);
	branch_filter_finish(&filter, filter.kinds, &machine);
	assert_false(filter.decodes || filter.folds_thunks);
}

static enum thunk_role role_of_call(u64 distance, const u8 *text, u8 len)
{
	u8 target[THUNK_MAX_SIZE] = {};

	memcpy(target, text, len);
	return thunk_role_of(&(struct branch){ KERNEL, KERNEL + distance, 0 }, BRANCH_CALL, target);
}

static void thunks_are_known_by_their_code(void **state)
{
	assert_int_equal(role_of_call(999, TEXT("\xe8\x01\0\0\0\xcc\x4c\x89\x1c\x24\xc3")),
			 THUNK_SITE);
	assert_int_equal(
		role_of_call(
			999,
			TEXT("\x65\x48\xc1\x3c\x25\0\0\0\0\x05\xe8\x01\0\0\0\xcc\x48\x89\x04\x24")),
		THUNK_SITE);
	assert_int_equal(role_of_call(999, TEXT("\x41\xff\xe3\xcc")), THUNK_SITE);
	assert_int_equal(role_of_call(6, TEXT("\x48\x89\x04\x24\xc3")), THUNK_CALL);
	assert_int_equal(role_of_call(999, TEXT("\x48\x8d\x64\x24\x08\xc3")), THUNK_PADDING);
	/* A function that begins by calling the tracer. */
	assert_int_equal(role_of_call(999, TEXT("\xe8\x01\x20\0\0\x55\x48\x89\xe5")), THUNK_NONE);
}

#define MAX_TRACE 64
#define THUNK	  (KERNEL + 0x100000)

/* Oldest first. */
struct trace {
	struct branch branches[MAX_TRACE];
	struct decoded decoded[MAX_TRACE];
	unsigned int count;
};

static void add(struct trace *trace, u64 from, u64 to, enum branch_class class,
		enum thunk_role role)
{
	trace->branches[trace->count] = (struct branch){ from, to, 0 };
	trace->decoded[trace->count++] = (struct decoded){ class, role, 0 };
}

/* Adds a branch to @meant, and to @seen one of the ways that a kernel may make it. */
static void add_random_branch(struct trace *meant, struct trace *seen)
{
	u64 from = KERNEL + random_below(4096), to = KERNEL + random_below(4096);
	enum branch_class class = BRANCH_COND + random_below(6);
	int way = random_below(4);

	add(meant, from, to, class, THUNK_NONE);
	if ((class != BRANCH_IND_CALL && class != BRANCH_IND_JUMP) || way == 0) {
		add(seen, from, to, class, THUNK_NONE);
		return;
	}

	add(seen, from, THUNK, class == BRANCH_IND_CALL ? BRANCH_CALL : BRANCH_JUMP, THUNK_SITE);
	if (way == 1) {
		add(seen, THUNK, to, BRANCH_IND_JUMP, THUNK_NONE);
		return;
	}
	add(seen, THUNK, THUNK + 6, BRANCH_CALL, THUNK_CALL);
	if (way == 2) {
		add(seen, THUNK + 10, to, BRANCH_RETURN, THUNK_RETURN);
		return;
	}
	if (random_below(2))
		add(seen, THUNK + 10, THUNK + 1000, BRANCH_JUMP, THUNK_NONE);
	if (random_below(2))
		add(seen, THUNK + 1000, THUNK + 900, BRANCH_CALL, THUNK_PADDING);
	add(seen, THUNK + 905, to, BRANCH_RETURN, THUNK_NONE);
}

static void folding_gives_back_the_branches_that_were_meant(void **state)
{
	for (int trial = 0; trial < 5000; trial++) {
		struct trace meant = {}, seen = {}, stack = {};
		unsigned int used;

		add(&meant, KERNEL, KERNEL + 8, BRANCH_COND, THUNK_NONE);
		seen = meant;
		while (seen.count < 32)
			add_random_branch(&meant, &seen);
		for (unsigned int i = seen.count; i--;)
			add(&stack, seen.branches[i].from, seen.branches[i].to,
			    seen.decoded[i].class, seen.decoded[i].role);

		for (unsigned int i = 0; i < stack.count; i += used) {
			used = thunk_fold(&stack.branches[i], &stack.decoded[i], stack.count - i);
			assert_true(meant.count-- > 0);
			assert_memory_equal(&stack.branches[i], &meant.branches[meant.count],
					    sizeof(struct branch));
			assert_int_equal(stack.decoded[i].class, meant.decoded[meant.count].class);
		}
		assert_int_equal(meant.count, 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_instruction_has_its_class_behind_any_prefixes),
		cmocka_unit_test(an_interrupt_is_not_taken_for_the_instruction_that_it_came_before),
		cmocka_unit_test(no_bytes_lead_a_decoder_past_their_end),
		cmocka_unit_test(a_fused_branch_is_the_one_that_leads_to_the_target),
		cmocka_unit_test(hardware_and_software_together_keep_what_was_asked),
		cmocka_unit_test(an_exact_hardware_filter_needs_no_decoding),
		cmocka_unit_test(thunks_are_known_by_their_code),
		cmocka_unit_test(folding_gives_back_the_branches_that_were_meant),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
