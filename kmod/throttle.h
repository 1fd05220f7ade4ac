/* SPDX-License-Identifier: GPL-2.0 */
/* Stopping one CPU's sampling while it is over its budget. */
#ifndef PMUSAMP_THROTTLE_H
#define PMUSAMP_THROTTLE_H

#include <linux/ktime.h>

#include "sampler.h"

void throttle_init(struct sampler *sampler);

/*
 * In the interrupt, at its end: charges the time since @began, and @overhead for what the
 * handler cannot see. Returns false if the budget is spent.
 */
static __always_inline bool throttle_charge(struct sampler *sampler, u64 began, u64 overhead)
{
	return likely(budget_charge(&sampler->budget, began,
				    ktime_get_mono_fast_ns() - began + overhead));
}

/* NMI or hardirq context. Sampling stops until the budget's window ends. */
void throttle_begin(struct sampler *sampler);

/* On the sampler's CPU, once it is disarmed. May sleep. */
void throttle_cancel(struct sampler *sampler);

#endif
