/* SPDX-License-Identifier: GPL-2.0 */
/* Stopping one CPU's sampling while it is over its budget. */
#ifndef PMUSAMP_THROTTLE_H
#define PMUSAMP_THROTTLE_H

#include <asm/tsc.h>

#include "sampler.h"

void throttle_init(struct sampler *sampler);

/* Nanoseconds a TSC tick, in 16.16 fixed point. */
extern u32 throttle_tick_ns;

/* An NMI within a timer's interrupt restarts the clock, and so is not charged twice. */
static __always_inline void throttle_start_clock(struct sampler *sampler)
{
	sampler->interrupt_tsc = rdtsc();
}

/*
 * At the end of an interrupt that began at @began: charges the time on the clock, and @overhead
 * for what the handler cannot see. Returns false if the budget is spent.
 */
static __always_inline bool throttle_charge(struct sampler *sampler, u64 began, u64 overhead)
{
	u32 ticks = (u32)rdtsc() - sampler->interrupt_tsc;

	return likely(budget_charge(&sampler->budget, began,
				    (mul_u32_u32(ticks, throttle_tick_ns) >> 16) + overhead));
}

/* NMI or hardirq context. Sampling stops until the budget's window ends. */
void throttle_begin(struct sampler *sampler);

/* On the sampler's CPU, once it is disarmed. May sleep. */
void throttle_cancel(struct sampler *sampler);

#endif
