// SPDX-License-Identifier: GPL-2.0
/*
 * A timer is not stopped when a sampled task leaves the CPU: it lapses if it finds none there,
 * and starts again in phase. The samples are those of a timer that always ran, and a context
 * switch seldom has to touch it.
 */
#include <asm/irq_regs.h>

#include "clock.h"
#include "compat.h"
#include "sample.h"
#include "throttle.h"

/* The shortest way into this interrupt so far, doubled for the way out. */
static u64 interrupt_overhead(struct sampler *sampler, const struct hrtimer *timer, u64 now)
{
	u64 latency = now - hrtimer_get_expires(timer);

	sampler->min_timer_latency = min(sampler->min_timer_latency, latency);
	return 2 * sampler->min_timer_latency;
}

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	struct counter *counter = container_of(timer, struct counter, clock.timer);
	struct sampler *sampler = this_sampler();
	struct pt_regs *regs = get_irq_regs();
	struct hit hit = {};

	if (!sampler->counting) {
		counter->clock.ticking = false;
		return HRTIMER_NORESTART;
	}

	if (regs) {
		throttle_start_clock(sampler);
		hit_init(&hit, sampler, regs, false);
		sample_take(sampler, counter, &hit);
		if (!throttle_charge(sampler, hit.time,
				     interrupt_overhead(sampler, timer, hit.time)))
			throttle_begin(sampler);
	}

	hrtimer_forward_now(timer, counter->period.events);
	return HRTIMER_RESTART;
}

void clock_init(struct counter *counter)
{
	const struct source *source = counter->source;

	counter->period.events = source->frequency ? NSEC_PER_SEC / source->frequency :
						     source->period;
	hrtimer_setup(&counter->clock.timer, tick, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	hrtimer_set_expires(&counter->clock.timer, ktime_get());
}

void clock_start_all(struct sampler *sampler)
{
	unsigned int i;

	for (i = 0; i < sampler->plan->nr_sources; i++) {
		struct counter *counter = &sampler->counters[i];

		if (!source_is_clock(counter->source) || counter->clock.ticking)
			continue;
		counter->clock.ticking = true;
		hrtimer_forward_now(&counter->clock.timer, counter->period.events);
		hrtimer_start_expires(&counter->clock.timer, HRTIMER_MODE_ABS_PINNED_HARD);
	}
}

void clock_cancel_all(struct sampler *sampler)
{
	unsigned int i;

	for (i = 0; i < sampler->plan->nr_sources; i++) {
		struct counter *counter = &sampler->counters[i];

		if (source_is_clock(counter->source)) {
			hrtimer_cancel(&counter->clock.timer);
			counter->clock.ticking = false;
		}
	}
}
