// SPDX-License-Identifier: GPL-2.0
/* Branch filters, registers, numbers and lists, and how their errors are printed. */
#include "unit.h"

#include <locale.h>
#include <wctype.h>

#include "syntax/branch.h"
#include "syntax/number.h"
#include "syntax/registers.h"

static struct error error;

static uint64_t branches(const char *text)
{
	uint64_t filter;

	return parse_branch_filter(text, &filter, &error) ? 0 : filter;
}

static uint64_t registers(const char *text)
{
	uint64_t mask;

	return parse_registers(text, &mask, &error) ? 0 : mask;
}

static uint64_t size_in_pages(const char *text)
{
	uint64_t bytes;

	return parse_size(word_of(text), "-m", 4096, 1 << 30, &bytes, &error) ? 0 : bytes;
}

static void branch_filters(void **state)
{
	assert_int_equal(branches("IND_CALL,k"),
			 PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_KERNEL);
	assert_int_equal(branches("abort_tx"), PERF_SAMPLE_BRANCH_ABORT_TX);
	assert_int_equal(branches("u"), PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER);
	assert_int_equal(branches("in_tx"), PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_IN_TX);
	assert_int_equal(branches("any,"), 0);
	assert_int_equal(branches("indcall"), 0);
	assert_string_equal(error.text,
			    "unknown branch filter 'indcall'; did you mean 'ind_call'?");
	assert_int_equal(branches("priv"), 0);
	assert_contains(error.text, "'priv' is not supported");
}

static void register_lists(void **state)
{
	char all[256];

	assert_int_equal(registers("ax,DI,r8"), 0x10021);
	assert_int_equal(registers("rax,rip,rflags"), 0x301);
	assert_int_equal(registers("rr8"), 0);
	assert_int_equal(registers(""), 0);
	assert_int_equal(registers("fs"), 0);
	assert_contains(error.text, "'fs' is not supported");

	list_registers(all, sizeof(all));
	for (char *space; (space = strchr(all, ' '));)
		*space = ',';
	assert_int_equal(registers(all), PMUSAMP_REGS_KNOWN);
}

static void numbers_survive_printing(void **state)
{
	static const char *const bad[] = { "",	 "-1", "+1",  " 1",
					   "1x", "0x", "1e3", "18446744073709551616" };
	uint64_t value;
	char text[32];

	for (int round = 0; round < 2000; round++) {
		uint64_t number = (random_below(1ULL << 62) * 4 + 3) >> random_below(64);

		snprintf(text, sizeof(text), round % 2 ? "%lu" : "0x%lX", number);
		assert_int_equal(parse_number(word_of(text), "-c", 0, number, &value, &error), 0);
		assert_int_equal(value, number);
		if (number)
			assert_true(
				parse_number(word_of(text), "-c", 0, number - 1, &value, &error));
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_true(parse_number(word_of(bad[i]), "-c", 0, UINT64_MAX, &value, &error));
}

static void sizes(void **state)
{
	assert_int_equal(size_in_pages("3"), 3 * 4096);
	assert_int_equal(size_in_pages("100B"), 100);
	assert_int_equal(size_in_pages("512k"), 512 << 10);
	assert_int_equal(size_in_pages("1G"), 1 << 30);
	assert_int_equal(size_in_pages("1025M"), 0);
	assert_int_equal(size_in_pages("17179869184G"), 0);
	assert_int_equal(size_in_pages("0"), 0);
	assert_int_equal(size_in_pages("M"), 0);
	assert_int_equal(size_in_pages(""), 0);
}

static void cpu_lists_hold_exactly_their_ranges(void **state)
{
	static const char *const bad[] = { "", "1,", "3-1", "-1", "1-", "1-2-3", "8192" };
	struct cpu_list list;

	for (int round = 0; round < 200; round++) {
		unsigned int single = random_below(PMUSAMP_MAX_CPUS);
		unsigned int last = random_below(PMUSAMP_MAX_CPUS), first = random_below(last + 1);
		char text[32];

		list = (struct cpu_list){};
		snprintf(text, sizeof(text), "%u,%u-%u", single, first, last);
		assert_int_equal(parse_cpu_list(text, &list, &error), 0);
		for (unsigned int cpu = 0; cpu < PMUSAMP_MAX_CPUS; cpu++)
			assert_int_equal(cpu / 32 < list.words &&
						 list.bits[cpu / 32] >> cpu % 32 & 1,
					 cpu == single || (cpu >= first && cpu <= last));
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(parse_cpu_list(bad[i], &list, &error), -1);
}

static void pid_lists(void **state)
{
	static struct pid_list list;
	char text[16];

	assert_int_equal(parse_pid_list("2,1,2", "-p", 1, &list, &error), 0);
	assert_int_equal(list.count, 2);
	assert_int_equal(parse_pid_list("0", "-p", 1, &list, &error), -1);
	for (int pid = 1; pid <= PMUSAMP_MAX_TARGETS + 1; pid++) {
		snprintf(text, sizeof(text), "%d", pid);
		assert_int_equal(parse_pid_list(text, "-p", 1, &list, &error),
				 pid <= PMUSAMP_MAX_TARGETS ? 0 : -1);
	}
}

static void escaped_text_is_printable_utf8(void **state)
{
	char text[8] = "", copy[ESCAPED_SIZE(32)];
	wchar_t wide[sizeof(copy)];

	escape_text(copy, "donn\xc3\xa9s\033[2J\n\xc2\x9b\xff");
	assert_string_equal(copy, "donn\xc3\xa9s\\x1b[2J\\x0a\\xc2\\x9b\\xff");

	assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
	for (int round = 0; round < 50000; round++) {
		size_t length;

		for (size_t i = 0; i < sizeof(text) - 1; i++)
			text[i] = random_below(2) ? 0x80 + random_below(0x40) :
						    1 + random_below(255);
		escape_text(copy, text);
		length = mbstowcs(wide, copy, ARRAY_SIZE(wide));
		assert_in_range(length, 1, strlen(copy));
		for (size_t i = 0; i < length; i++)
			assert_false(wide[i] < 0xa0 && iswcntrl(wide[i]));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(branch_filters),
		cmocka_unit_test(register_lists),
		cmocka_unit_test(numbers_survive_printing),
		cmocka_unit_test(sizes),
		cmocka_unit_test(cpu_lists_hold_exactly_their_ranges),
		cmocka_unit_test(pid_lists),
		cmocka_unit_test(escaped_text_is_printable_utf8),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
