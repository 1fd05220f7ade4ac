/* SPDX-License-Identifier: GPL-2.0 */
/* A counter's period: fixed, or steered towards a frequency. Any context. */
#ifndef PMUSAMP_PERIOD_H
#define PMUSAMP_PERIOD_H

#include "pure.h"

#define PERIOD_MAX_BATCH  16 /* overflows between two adjustments, once settled */
#define PERIOD_MAX_GROWTH 8  /* so that one burst cannot silence a counter for long */

/* A shorter period would be used up by the interrupts themselves. */
#define PERIOD_PER_OVERSHOOT 4

struct period {
	u64 events;
	u64 interval_ns; /* wanted between overflows; 0 for a fixed period */
	u64 min, max;
	u64 batch_start;
	u32 batch, seen;
};

/* Starts small and adjusts often, so that even a short program is sampled. */
static inline void period_init_steered(struct period *period, u64 interval_ns, u64 min, u64 max,
				       u64 now)
{
	*period = (struct period){
		.events = min,
		.interval_ns = interval_ns,
		.min = min,
		.max = max,
		.batch_start = now,
		.batch = 1,
	};
}

/*
 * Notes @overflows more. @now must stand still while the counter does. @overshoot is what the
 * counter counted on the way into this interrupt.
 */
static inline void period_steer(struct period *period, u64 now, u32 overflows, u64 overshoot)
{
	s64 elapsed = now - period->batch_start;
	u64 wanted, events, floor = PERIOD_PER_OVERSHOOT * overshoot;

	period->seen += overflows;
	if (period->seen < period->batch && period->events >= floor &&
	    elapsed < (s64)(period->batch * period->interval_ns))
		return;

	wanted = period->seen * period->interval_ns;
	if (elapsed <= (s64)(wanted / PERIOD_MAX_GROWTH))
		events = period->events * PERIOD_MAX_GROWTH;
	else /* Rounding down must not pin a tiny period below its goal. */
		events = mul_u64_u64_div_u64(period->events, wanted, elapsed) +
			 ((u64)elapsed < wanted);

	if (events < 2 * period->events && events >= floor)
		period->batch = min_t(u32, 2 * period->batch, PERIOD_MAX_BATCH);
	period->events = clamp(max(events, floor), period->min, period->max);
	period->batch_start = now;
	period->seen = 0;
}

/*
 * Events until the next overflow, when @overshoot have happened since the last. Counting them
 * keeps the periods summing to the true total; but a counter a whole period behind could only
 * catch up by sampling its own interrupt.
 */
static __always_inline u64 period_left(const struct period *period, u64 overshoot)
{
	return likely(overshoot + period->min <= period->events) ? period->events - overshoot :
								   period->events;
}

#endif
