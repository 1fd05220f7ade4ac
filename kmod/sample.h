/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_SAMPLE_H
#define PMUSAMP_SAMPLE_H

#include <linux/ktime.h>
#include <linux/sched/task_stack.h>

#include "record.h"
#include "sampler.h"
#include "target.h"

/* What every sample begins with. */
struct sample_head {
	struct perf_event_header header;
	u64 id;
	u64 ip;
	struct record_ids ids;
	u64 time;
};

/* One overflow, and what is known about it. */
struct hit {
	struct pt_regs *regs; /* at the interrupt */
	const struct pmu_precise_record *precise;
	u64 time;
	u32 place; /* 0 if no event wants it */
	u32 context;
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

/* Where the current task left user mode; NULL if it has none. */
static __always_inline struct pt_regs *hit_user_regs(const struct hit *hit)
{
	if (user_mode(hit->regs))
		return hit->regs;
	if (!current->mm || (current->flags & (PF_KTHREAD | PF_IO_WORKER)))
		return NULL;
	return task_pt_regs(current);
}

/* Also shortens the user stack, if a record could not hold it. */
void sample_set_max_size(const struct plan *plan, struct event *event);

/* Calls @visit for each address of code in a sample that @plan made. */
static __always_inline void sample_for_each_address(const struct plan *plan, const void *sample,
						    void (*visit)(u64 address))
{
	const struct sample_head *head = sample;
	u64 fields = plan->events[head->id - 1].fields, count;
	const u64 *in = (const u64 *)(head + 1);

	visit(head->ip);
	in += (fields & PERF_SAMPLE_ADDR ? 1 : 0) + 2; /* CPU and PERIOD */
	if (fields & PERF_SAMPLE_CALLCHAIN)
		for (count = *in++; count; count--)
			visit(*in++);
	in++; /* RAW */
	if (fields & PERF_SAMPLE_BRANCH_STACK) {
		const struct branch *branch = (const struct branch *)(in + 1);

		for (count = *in; count; count--, branch++) {
			visit(branch->from);
			visit(branch->to);
		}
	}
}

/* As the one writer of the counter's ring: a sample, or a tally, for each of its events. */
void sample_take(struct sampler *sampler, struct counter *counter, const struct hit *hit);

#endif
