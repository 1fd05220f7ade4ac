// SPDX-License-Identifier: GPL-2.0
#include "unit.h"

#include "syntax/cache.h"
#include "syntax/event.h"

static struct event_list list;
static struct error error;

static int parse(const char *text)
{
	list.count = 0;
	error.text[0] = '\0';
	return parse_events(text, &list, &error);
}

static const struct event *parse_one(const char *text)
{
	assert_int_equal(parse(text), 0);
	assert_int_equal(list.count, 1);
	return &list.events[0];
}

static void names_and_codes(void **state)
{
	static const struct {
		const char *text;
		uint32_t type;
		uint64_t config;
	} cases[] = {
		{ "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
		{ "Branch-Misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
		{ "cpu/instructions/", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
		{ "ref-cycles//u", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
		{ "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
		{ "r20c4", PERF_TYPE_RAW, 0x20c4 },
		{ "r5320C4:u", PERF_TYPE_RAW, 0x20c4 },
		{ "cpu/r0x20c4/", PERF_TYPE_RAW, 0x20c4 },
		{ "cpu/config=0x20c4/", PERF_TYPE_RAW, 0x20c4 },
		{ "cpu/event=0xc0,umask=1,inv,cmask=16,edge=0/", PERF_TYPE_RAW, 0x108001c0 },
		{ "cpu/tx-abort/pp", PERF_TYPE_RAW, 0x04c9 },
		{ "cpu/umask=8,tx-abort/", PERF_TYPE_RAW, 0x08c9 },
		{ "tx-capacity", PERF_TYPE_RAW, 0x0254 },
		{ "cycles-t", PERF_TYPE_RAW, 0x10000003c },
		{ "cpu/event=0x3c,in_tx,in_tx_cp=1/", PERF_TYPE_RAW, 0x30000003c },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct event *event = parse_one(cases[i].text);

		assert_string_equal(event->name, cases[i].text);
		assert_int_equal(event->type, cases[i].type);
		assert_int_equal(event->config, cases[i].config);
	}
}

static void settings(void **state)
{
	assert_int_equal(parse("cpu/event=0xc4,period=1000,name='taken'/upp,cycles/freq=99/P"), 0);
	assert_int_equal(list.count, 2);
	assert_string_equal(list.events[0].name, "taken");
	assert_int_equal(list.events[0].period, 1000);
	assert_int_equal(list.events[0].precise, 2);
	assert_int_equal(list.events[1].frequency, 99);
	assert_true(list.events[1].precise_if_possible);
}

static void only_named_events_and_in_tx_need_tsx(void **state)
{
	assert_true(parse_one("tx-start")->needs_tsx);
	assert_true(parse_one("cpu/event=0xc0,in_tx/")->needs_tsx);
	assert_false(parse_one("cpu/event=0xc0,in_tx=0/")->needs_tsx);
	assert_false(parse_one("r1c9")->needs_tsx);
}

static void groups_share_a_number_and_modifiers(void **state)
{
	assert_int_equal(parse("cycles,{branches:s,cpu/event=0xc4,umask=1/}:k,{instructions}"), 0);
	assert_int_equal(list.count, 4);
	assert_int_equal(list.events[0].group, 0);
	assert_int_not_equal(list.events[1].group, 0);
	assert_int_equal(list.events[2].group, list.events[1].group);
	assert_int_not_equal(list.events[3].group, list.events[1].group);
	assert_string_equal(list.events[1].name, "branches:sk");
	assert_int_equal(list.events[1].contexts, CONTEXT_BIT(SOFTIRQ));
	assert_int_equal(list.events[2].levels, PMUSAMP_LEVEL_KERNEL);
	assert_int_equal(list.events[2].contexts, 0);
	assert_int_equal(list.events[3].levels, BOTH_LEVELS);
}

static void cache_events_have_many_spellings(void **state)
{
	static const char *const cases[][2] = {
		{ "l1d", "L1-dcache-loads" },
		{ "L1-DATA-write-miss", "L1-dcache-store-misses" },
		{ "l1-i-speculative-read-refs", "L1-icache-prefetches" },
		{ "Instruction-TLB-misses", "iTLB-load-misses" },
	};
	char name[CACHE_NAME_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_true(cache_event_spell(word_of(cases[i][0]), name));
		assert_string_equal(name, cases[i][1]);
	}
	assert_false(cache_event_spell(word_of("l1d-"), name));
	assert_false(cache_event_spell(word_of("l1d.replacement"), name));
	assert_false(cache_event_spell(word_of("loads"), name));
}

static void errors_name_their_cause(void **state)
{
	static const char *const cases[][2] = {
		{ "", "empty event" },
		{ "cycles,", "empty event" },
		{ "cylces:u", "did you mean 'cycles'?" },
		{ "cpu/tx_abort/pp", "did you mean 'tx-abort'?" },
		{ "cpu/evnt=1/", "did you mean 'event'?" },
		{ "cycles:uu", "repeated" },
		{ "cycles:pppp", "too many" },
		{ "cycles:u:k", "together" },
		{ "cycles:us", "never match" },
		{ "cycles:h", "Hardirq is i" },
		{ "cycles:I", "not idle" },
		{ "cycles:T", "unknown modifier 'T'" },
		{ "cpu/event=0x3c", "closing" },
		{ "cpu/event=0x3c/:u", "drop the ':'" },
		{ "cpu/event=0x100/", "from 0 to 255" },
		{ "cpu/umask=1/", "names no event" },
		{ "cpu/cycles,branches/", "two events" },
		{ "cpu/cycles,cmask=1/", "generic event" },
		{ "cycles/period=5,freq=5/", "both period and freq" },
		{ "cycles/period/", "needs a value" },
		{ "cpu/event=0xcd,ldlat=30/", "'ldlat' is not supported" },
		{ "uncore_imc/cas_count_read/", "'uncore_imc' is not supported" },
		{ "sched:sched_switch", "tracepoints" },
		{ "mem:0x1000/8:w", "breakpoints" },
		{ "{cycles,branches", "closing '}'" },
		{ "{cycles,{branches}}", "inside a group" },
		{ "{cycles}u", "can follow the '}'" },
		{ "{}", "empty event" },
		{ "{cycles,branches}:S", "sample read" },
		{ "taken-branches", "not known" },
		{ "page-faults", "only software event" },
		{ "r10000000000000000", "unknown event" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(parse(cases[i][0]), -1);
		assert_contains(error.text, cases[i][1]);
	}
}

static void limits(void **state)
{
	char name[EVENT_NAME_MAX + 1] = "r";

	list.count = 0;
	for (int i = 0; i < PMUSAMP_MAX_EVENTS; i++)
		assert_int_equal(parse_events("cycles", &list, &error), 0);
	assert_int_equal(parse_events("cycles", &list, &error), -1);
	assert_contains(error.text, "too many events");

	memset(name + 1, '0', EVENT_NAME_MAX - 2);
	assert_int_equal(parse(name), 0);
	name[EVENT_NAME_MAX - 1] = '0';
	assert_int_equal(parse(name), -1);
	assert_contains(error.text, "longer than");
}

/* Levels and contexts are two independent sets, whatever the order of the letters. */
static void any_order_of_modifiers(void **state)
{
	for (int round = 0; round < 2000; round++) {
		unsigned int levels = random_below(4), contexts = random_below(8);
		char text[16] = "cycles:";
		char *letters = text + strlen(text);
		size_t count = 0;

		for (int bit = 0; bit < 5; bit++) {
			size_t place = random_below(count + 1);

			if (!((contexts << 2 | levels) >> bit & 1))
				continue;
			letters[count++] = letters[place];
			letters[place] = "uktsi"[bit];
		}
		if (levels == PMUSAMP_LEVEL_USER && contexts && !(contexts & CONTEXT_BIT(TASK))) {
			assert_int_equal(parse(text), -1);
			continue;
		}
		assert_int_equal(parse_one(text)->levels, levels ?: BOTH_LEVELS);
		assert_int_equal(list.events[0].contexts, contexts);
	}
}

static void terms_make_the_documented_bits(void **state)
{
	for (int round = 0; round < 2000; round++) {
		uint64_t code = random_below(256), umask = random_below(256);
		uint64_t cmask = random_below(256), inv = random_below(2), edge = random_below(2);
		char text[128];

		snprintf(text, sizeof(text),
			 "cpu/cmask=%lu,event=%#lx,inv=%lu,umask=%#lx,edge=%lu/", cmask, code, inv,
			 umask, edge);
		assert_int_equal(parse_one(text)->config,
				 code | umask << 8 | edge << 18 | inv << 23 | cmask << 24);
	}
}

static void any_text_is_parsed_or_explained(void **state)
{
	static const char *const pieces[] = {
		"cycles", "cpu/", "tx-abort", "r1c", "event", "name", "period", "0x", "9", "=",
		"/",	  ",",	  ":",	      "'",   "u",     "s",    "p",	"{",  "}", "\xff",
	};
	int accepted = 0;

	for (int round = 0; round < 50000; round++) {
		char text[128] = "";
		char *end = text;

		for (int count = random_below(9); count; count--)
			end = stpcpy(end, random_element(pieces));
		if (parse(text)) {
			assert_true(error.text[0]);
			continue;
		}
		accepted++;
		for (size_t i = 0; i < list.count; i++) {
			assert_true(list.events[i].group || strstr(text, list.events[i].name));
			assert_in_range(list.events[i].levels, 1, BOTH_LEVELS);
			assert_in_range(list.events[i].precise, 0, MAX_PRECISE);
		}
	}
	assert_true(accepted > 500);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_and_codes),
		cmocka_unit_test(settings),
		cmocka_unit_test(only_named_events_and_in_tx_need_tsx),
		cmocka_unit_test(groups_share_a_number_and_modifiers),
		cmocka_unit_test(cache_events_have_many_spellings),
		cmocka_unit_test(errors_name_their_cause),
		cmocka_unit_test(limits),
		cmocka_unit_test(any_order_of_modifiers),
		cmocka_unit_test(terms_make_the_documented_bits),
		cmocka_unit_test(any_text_is_parsed_or_explained),
	};

	/* A CPU that has no vendor's names, whichever this runs on. tests/cli/events.bats has those. */
	setenv("PMUSAMP_CPUID", "GenuineIntel-6-1", 1);
	setenv("LIBPFM_FORCE_PMU", "perf_raw", 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
