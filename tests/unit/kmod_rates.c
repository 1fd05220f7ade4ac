// SPDX-License-Identifier: GPL-2.0
/* Steering a period, and the budget of interrupt time. */
#include "kernel.h"

#include "budget.h"
#include "period.h"

#define SECOND 1000000000ULL

/* Counts a second of events that come every @gap_ps on average, give or take a half. */
static u64 overflows_in_a_second(struct period *period, u64 *now, u64 gap_ps)
{
	u64 end = *now + SECOND, overflows;

	for (overflows = 0; *now < end; overflows++) {
		*now += period->events * (gap_ps / 2 + random_below(gap_ps)) / 1000;
		period_steer(period, *now, 1, 0);
		assert_in_range(period->events, period->min, period->max);
	}
	return overflows;
}

static void a_steered_period_finds_the_frequency_and_follows_a_change(void **state)
{
	for (int trial = 0; trial < 40; trial++) {
		u64 frequency = 500 + random_below(5000), gap_ps = 100 + random_below(100000),
		    now = 0;
		struct period period;

		period_init_steered(&period, SECOND / frequency, 2, PMUSAMP_MAX_PERIOD, now);
		assert_in_range(overflows_in_a_second(&period, &now, gap_ps), frequency * 90 / 100,
				frequency * 110 / 100);
		assert_in_range(overflows_in_a_second(&period, &now, 10 * gap_ps),
				frequency * 90 / 100, frequency * 110 / 100);
		assert_in_range(overflows_in_a_second(&period, &now, gap_ps), frequency * 90 / 100,
				frequency * 110 / 100);
	}
}

static void a_steered_period_stays_in_range_whatever_the_clock_does(void **state)
{
	struct period period;

	period_init_steered(&period, SECOND, 2, PMUSAMP_MAX_PERIOD, 0);
	for (int i = 0; i < 100000; i++) {
		u64 overshoot = random_below(1ULL << random_below(48));

		period_steer(&period, random_below(1ULL << random_below(62)), 1 + random_below(17),
			     overshoot);
		assert_in_range(period.events, period.min, period.max);
		assert_true(period.events >= MIN(PERIOD_PER_OVERSHOOT * overshoot, period.max));
	}
}

static void the_overshoot_counts_towards_the_next_period(void **state)
{
	struct period period = { .events = 1000, .min = 2 };

	assert_int_equal(period_left(&period, 0), 1000);
	assert_int_equal(period_left(&period, 998), 2);
	assert_int_equal(period_left(&period, 999), 1000);
	assert_int_equal(period_left(&period, 1ULL << 47), 1000);
}

/* Returns the share of a second, in percent, that the interrupts took. */
static u64 run_interrupts(u64 cost, u64 gap, u64 *throttles)
{
	struct budget budget = {};
	u64 now = 0, spent = 0;

	for (*throttles = 0; now < SECOND; spent += cost) {
		if (budget_charge(&budget, now, cost)) {
			now += cost + gap;
		} else {
			now = budget_end_window(&budget);
			++*throttles;
		}
	}
	return 100 * spent / now;
}

static void only_interrupts_over_the_budget_are_throttled(void **state)
{
	for (int trial = 0; trial < 20; trial++) {
		u64 cost = 2000 + random_below(50000), throttles;

		run_interrupts(cost, 4 * cost, &throttles);
		assert_int_equal(throttles, 0);
		assert_int_equal(run_interrupts(cost, random_below(2 * cost), &throttles),
				 PMUSAMP_MAX_CPU_PERCENT);
		assert_int_equal(throttles, SECOND / BUDGET_WINDOW_NS);
	}
}

/* A hypervisor runs the CPU for a tenth of the time, in which it does nothing but interrupt. */
static void a_flood_is_throttled_also_when_most_time_is_stolen(void **state)
{
	struct budget budget = {};
	u64 now = 0, spent = 0;

	for (; budget_charge(&budget, now, 2000); spent += 2000) {
		now += spent % 1000000 ? 2000 : 9000000;
		assert_true(spent < 2 * BUDGET_NS);
	}
	assert_true(budget_end_window(&budget) - now > BUDGET_NS);
}

static void one_interrupt_that_was_held_up_does_not_throttle(void **state)
{
	assert_true(budget_charge(&(struct budget){}, 1, SECOND));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_steered_period_finds_the_frequency_and_follows_a_change),
		cmocka_unit_test(a_steered_period_stays_in_range_whatever_the_clock_does),
		cmocka_unit_test(the_overshoot_counts_towards_the_next_period),
		cmocka_unit_test(only_interrupts_over_the_budget_are_throttled),
		cmocka_unit_test(a_flood_is_throttled_also_when_most_time_is_stolen),
		cmocka_unit_test(one_interrupt_that_was_held_up_does_not_throttle),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
