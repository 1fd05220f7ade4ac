// SPDX-License-Identifier: GPL-2.0
/* What each machine makes of a command line, including machines that the lab has no model of. */
#include "unit.h"

#include <getopt.h>

#include "pmurec/plan.h"

#define COUNTERS PMUSAMP_F_COUNTERS
#define NO_TSX	 (PMUSAMP_F_COUNTERS | PMUSAMP_F_BRANCHES | PMUSAMP_F_PRECISE)

static struct request request;
static struct error error;

/* The options are written without spaces, as in -ecycles. The second may be NULL. */
static int fit(uint32_t features, char *first, char *second)
{
	struct machine machine = { .features = features, .pmu_missing = "it is hidden" };
	char *argv[] = { "pmurec", first, second, NULL };
	struct options options = {};

	optind = 1;
	assert_int_equal(options_parse(&options, second ? 3 : 2, argv, &error), 0);
	assert_int_equal(plan_make(&options, &request, &error), 0);
	return plan_fit(&options, &machine, &request, &error);
}

static void each_lack_has_its_own_message(void **state)
{
	static const struct {
		uint32_t features;
		char *first, *second;
		const char *message;
	} cases[] = {
		{ 0, "-ecycles", NULL, "needs a PMU, but it is hidden" },
		{ 0, "-b", NULL, "need branch records" },
		{ COUNTERS, "-jcall", NULL, "need branch records" },
		{ COUNTERS, "-ecycles:p", NULL, "(PEBS)" },
		{ COUNTERS, "-er81d0:P", "-d", "(PEBS)" },
		{ NO_TSX, "-etx-abort", NULL, "this CPU has none" },
		{ NO_TSX, "-er4c9:pp", "-W", "needs TSX" },
		{ NO_TSX, "-jabort_tx", NULL, "needs TSX" },
		{ NO_TSX | PMUSAMP_F_TSX_DISABLED, "-ecycles-t", NULL, "boot with tsx=on" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(fit(cases[i].features, cases[i].first, cases[i].second), -1);
		assert_contains(error.text, cases[i].message);
	}
}

static void default_event_falls_back_to_the_clock(void **state)
{
	assert_int_equal(fit(0, "-Fmax", "--all-user"), 0);
	assert_int_equal(request.list.count, 1);
	assert_string_equal(request.list.events[0].name, "cpu-clock");
	assert_int_equal(request.list.events[0].frequency, 100000);
	assert_int_equal(request.list.events[0].levels, PMUSAMP_LEVEL_USER);

	assert_int_equal(fit(COUNTERS, "-Fmax", NULL), 0);
	assert_string_equal(request.list.events[0].name, "cycles");
}

static void capital_p_takes_what_there_is(void **state)
{
	assert_int_equal(fit(NO_TSX, "-ecycles:P,cpu-clock:P", NULL), 0);
	assert_int_equal(request.list.events[0].precise, 3);
	assert_int_equal(request.list.events[1].precise, 0);
	assert_int_equal(fit(COUNTERS, "-ecycles:P", NULL), 0);
	assert_int_equal(request.list.events[0].precise, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_lack_has_its_own_message),
		cmocka_unit_test(default_event_falls_back_to_the_clock),
		cmocka_unit_test(capital_p_takes_what_there_is),
	};

	silence_notices();
	return cmocka_run_group_tests(tests, NULL, NULL);
}
