/* SPDX-License-Identifier: GPL-2.0 */
/* Stopping one CPU's sampling while it is over its budget. */
#ifndef PMUSAMP_THROTTLE_H
#define PMUSAMP_THROTTLE_H

#include <asm/tsc.h>

#include "sampler.h"

void throttle_init(struct sampler *sampler);

/* Nanoseconds a TSC tick, in 16.16 fixed point. */
extern u32 throttle_tick_ns;

/*
 * At the end of an interrupt that began at @began, and at @began_tsc by the cheaper clock: charges
 * it, and @overhead for what its handler cannot see. Returns false if the budget is spent.
 */
static __always_inline bool throttle_charge(struct sampler *sampler, u64 began, u64 began_tsc,
					    u64 overhead)
{
	u64 cost = ((rdtsc() - began_tsc) * throttle_tick_ns >> 16) + overhead;

	return likely(budget_charge(&sampler->budget, began, cost));
}

/* NMI or hardirq context. Sampling stops until the budget's window ends. */
void throttle_begin(struct sampler *sampler);

/* On the sampler's CPU, once it is disarmed. May sleep. */
void throttle_cancel(struct sampler *sampler);

#endif
