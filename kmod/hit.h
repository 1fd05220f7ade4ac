/* SPDX-License-Identifier: GPL-2.0 */
/* Finding out where an overflow happened. */
#ifndef PMUSAMP_HIT_H
#define PMUSAMP_HIT_H

#include <linux/ktime.h>
#include <linux/sched/task_stack.h>

#include "context.h"
#include "target.h"

static __always_inline void hit_place_in_user(struct hit *hit)
{
	hit->context = PMUSAMP_CONTEXT_TASK;
	hit->place = PLACE_USER;
	hit->misc = PERF_RECORD_MISC_USER;
}

static __always_inline void hit_place_in_kernel(struct hit *hit, enum pmusamp_context context)
{
	/* An overflow inside a guest is replayed with registers that point into KVM. */
	bool in_guest = unlikely(current->flags & PF_VCPU) && context == PMUSAMP_CONTEXT_TASK;

	hit->context = context;
	hit->place = PLACE_KERNEL(context);
	hit->misc = in_guest ? PERF_RECORD_MISC_GUEST_KERNEL : PERF_RECORD_MISC_KERNEL;
}

static __always_inline void hit_init(struct hit *hit, const struct sampler *sampler,
				     struct pt_regs *regs, bool in_nmi_handler)
{
	hit->regs = regs;
	hit->event_regs = regs;
	hit->time = ktime_get_mono_fast_ns();
	if (user_mode(regs))
		hit_place_in_user(hit);
	else
		hit_place_in_kernel(hit,
				    in_nmi_handler ? context_under_nmi() : context_under_hardirq());

	/* Counters start a little before a target does, and interrupts come late. */
	if (sampler->plan->per_task && unlikely(!target_is_sampled(current)))
		hit->place = 0;
}

/* Where the current task left user mode; NULL if it has none. */
static __always_inline struct pt_regs *hit_user_regs(const struct hit *hit)
{
	if (user_mode(hit->regs))
		return hit->regs;
	if (!current->mm || (current->flags & (PF_KTHREAD | PF_IO_WORKER)))
		return NULL;
	return task_pt_regs(current);
}

#endif
