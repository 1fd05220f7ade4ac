// SPDX-License-Identifier: GPL-2.0
/* What pmustat prints for a command line and made-up counts. */
#include "unit.h"

#include "pmustat/report.h"

/* The text lasts until the next call. */
static const char *report_of(char *const *argv)
{
	static const struct pmusamp_count before[PMUSAMP_MAX_EVENTS];
	static const struct pmusamp_count after[PMUSAMP_MAX_EVENTS] = { { 700, 100, { 50, 150 } } };
	static char text[8192];
	struct options options = {};
	struct plan plan = {};
	struct report report = { .options = &options, .plan = &plan };
	struct error error;
	int argc = 0;

	while (argv[argc])
		argc++;
	optind = 0;
	assert_int_equal(options_parse(&options, argc, argv, &error), 0);
	assert_int_equal(plan_make(&plan, &options, &error), 0);
	totals_add(&report.totals, &plan.request.list, before, after, NSEC_PER_SEC);

	report.file = fmemopen(text, sizeof(text), "w");
	assert_int_equal(report_print(&report, &error), 0);
	fclose(report.file);
	return text;
}

#define pmustat(...) report_of((char *[]){ "pmustat", __VA_ARGS__, NULL })

static void heading_names_every_target(void **state)
{
	assert_contains(pmustat("-p1,2", "-p3"), " for process id '1,2,3':\n");
	assert_contains(pmustat("-p1", "-t4"), " for process id '1' and thread id '4':\n");
	assert_contains(pmustat("-C0,30-33", "-C2,8191"), " for 'CPU(s) 0,2,30-33,8191':\n");
	assert_contains(pmustat("-a", "true"), " for 'system wide':\n");
	assert_contains(pmustat("echo", "\033[2J"), " for 'echo \\x1b[2J':\n");
}

static void long_argument_keeps_its_characters(void **state)
{
	char argument[4001] = "";

	for (size_t at = 0; at + 1 < sizeof(argument); at++)
		argument[at] = "\xc3\xa9"[at % 2];
	assert_contains(pmustat("echo", argument), argument);
}

static void total_is_of_the_named_contexts(void **state)
{
	assert_string_equal(pmustat("-x,", "-ecycles"), "1000,,cycles,0,100.00,,,700,200,100\n");
	assert_string_equal(pmustat("-x,", "-ecycles:si"), "300,,cycles:si,0,100.00,,,,200,100\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(heading_names_every_target),
		cmocka_unit_test(long_argument_keeps_its_characters),
		cmocka_unit_test(total_is_of_the_named_contexts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
