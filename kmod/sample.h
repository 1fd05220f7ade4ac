/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_SAMPLE_H
#define PMUSAMP_SAMPLE_H

#include <linux/ktime.h>

#include "sampler.h"
#include "target.h"

/* One overflow, and what is known about it. */
struct hit {
	struct pt_regs *regs; /* at the interrupt */
	const struct pmu_precise_record *precise;
	u64 time;
	u32 place; /* 0 if no event wants it */
	u32 context;
	bool has_branches; /* the branch records were frozen for it */
};

static __always_inline void hit_init(struct hit *hit, const struct sampler *sampler,
				     struct pt_regs *regs, enum pmusamp_context context)
{
	hit->regs = regs;
	hit->precise = NULL;
	hit->time = ktime_get_mono_fast_ns();
	hit->context = context;
	hit->place = user_mode(regs) ? PLACE_USER : PLACE_KERNEL(context);

	/* Counters start a little before a target does, and interrupts come late. */
	if (sampler->plan->per_task && unlikely(!target_is_sampled(current)))
		hit->place = 0;
}

u32 sample_max_size(const struct plan *plan, const struct event *event);

/* As the one writer of the counter's ring: a sample, or a tally, for each of its events. */
void sample_take(struct sampler *sampler, struct counter *counter, const struct hit *hit);

#endif
