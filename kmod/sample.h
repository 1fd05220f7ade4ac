/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_SAMPLE_H
#define PMUSAMP_SAMPLE_H

#include <linux/ktime.h>
#include <linux/sched/task_stack.h>

#include "context.h"
#include "record.h"
#include "sampler.h"
#include "stream.h"
#include "target.h"

/* What every sample begins with. */
struct sample_head {
	struct perf_event_header header;
	u64 id;
	u64 ip;
	struct record_ids ids;
	u64 time;
};

/* CPU, PERIOD and RAW follow. */
#define SAMPLE_MIN_SIZE (sizeof(struct sample_head) + 3 * sizeof(u64))

/* One overflow, and what is known about it. */
struct hit {
	struct pt_regs *regs; /* at the interrupt */
	const struct pmu_precise_record *precise;
	u64 time;
	u32 place; /* 0 if no event wants it */
	u32 context;
};

static __always_inline void hit_init(struct hit *hit, const struct sampler *sampler,
				     struct pt_regs *regs, bool in_nmi_handler)
{
	hit->regs = regs;
	hit->precise = NULL;
	hit->time = ktime_get_mono_fast_ns();
	if (user_mode(regs)) {
		hit->context = PMUSAMP_CONTEXT_TASK;
		hit->place = PLACE_USER;
	} else {
		hit->context = in_nmi_handler ? context_under_nmi() : context_under_hardirq();
		hit->place = PLACE_KERNEL(hit->context);
	}

	/* Counters start a little before a target does, and interrupts come late. */
	if (sampler->plan->per_task && unlikely(!target_is_sampled(current)))
		hit->place = 0;
}

static __always_inline const struct pt_regs *hit_event_regs(const struct hit *hit)
{
	return hit->precise ? &hit->precise->regs : hit->regs;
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
static __always_inline void sample_visit_addresses(const struct plan *plan, const void *sample,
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

static __always_inline u16 sample_misc(const struct hit *hit)
{
	if (hit->place == PLACE_USER)
		return PERF_RECORD_MISC_USER;
	/* An overflow inside a guest is replayed with registers that point into KVM. */
	if (unlikely(current->flags & PF_VCPU) && hit->context == PMUSAMP_CONTEXT_TASK)
		return PERF_RECORD_MISC_GUEST_KERNEL;
	return PERF_RECORD_MISC_KERNEL;
}

static __always_inline u64 sample_raw(const struct hit *hit)
{
	return (u64)hit->context << 32 | sizeof(u32);
}

/* Everything after the head, when the event has optional fields. Returns the end. */
u64 *sample_write_fields(u64 *out, const struct sampler *sampler, const struct event *event,
			 const struct hit *hit, u64 period);

/* Returns the size. */
static __always_inline size_t sample_write(struct sample_head *head, const struct sampler *sampler,
					   const struct event *event, const struct hit *hit,
					   u64 period)
{
	u16 misc = sample_misc(hit) | (hit->precise ? PERF_RECORD_MISC_EXACT_IP : 0);
	u64 *out = (u64 *)(head + 1);
	size_t size = SAMPLE_MIN_SIZE;

	head->header = (struct perf_event_header){ PERF_RECORD_SAMPLE, misc, size };
	head->id = event->id;
	head->ip = hit_event_regs(hit)->ip;
	head->ids = record_ids_of(sampler->plan, current);
	head->time = record_time(sampler->plan, hit->time);
	if (event->fields) {
		/* A copy, so that without fields the hit can stay in registers. */
		struct hit copy = *hit;

		size = (void *)sample_write_fields(out, sampler, event, &copy, period) -
		       (void *)head;
		head->header.size = size;
	} else {
		out[0] = sampler->cpu;
		out[1] = period;
		out[2] = sample_raw(hit);
	}
	return size;
}

/* As the one writer of the counter's ring: a sample, or a tally, for each of its events. */
static __always_inline void sample_take(struct sampler *sampler, struct counter *counter,
					const struct hit *hit)
{
	const struct event *event = counter->events;

	counter->overflows++;
	do {
		struct pmusamp_tally *tally = &sampler->tallies[event->id - 1];
		struct ring *ring = counter->ring;
		struct sample_head *head;

		if (!(event->places & hit->place) || !event_matches_cgroup(event, current)) {
			tally->filtered++;
		} else if (unlikely(!ring_has_room(ring, event->max_size))) {
			tally->lost++;
		} else {
			tally->written[hit->context]++;
			head = ring_next(ring);
			if (ring_commit(ring, sample_write(head, sampler, event, hit,
							   counter->period.events)))
				stream_wake();
		}
		event = event->next;
	} while (unlikely(event));
}

#endif
