/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_SAMPLE_H
#define PMUSAMP_SAMPLE_H

#include "hit.h"
#include "record.h"
#include "stream.h"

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

/* Sets max_size and is_plain. Shortens the user stack, if a record could not hold it. */
void sample_plan(const struct plan *plan, struct event *event);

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

static __always_inline u64 sample_raw(const struct hit *hit)
{
	return (u64)hit->context << 32 | sizeof(u32);
}

static __always_inline void sample_commit(struct ring *ring, size_t size)
{
	if (unlikely(ring_commit(ring, size)))
		stream_wake();
}

/* Finishes and commits a sample that is not plain. */
void sample_write_rest(struct sample_head *head, const struct sampler *sampler,
		       const struct counter *counter, const struct event *event,
		       const struct hit *hit);

static __always_inline void sample_write(const struct sampler *sampler,
					 const struct counter *counter, const struct event *event,
					 const struct hit *hit)
{
	struct ring *ring = counter->ring;
	struct sample_head *head = ring_next(ring);
	const struct task_struct *task = current;
	u64 *out = (u64 *)(head + 1);

	head->header = (struct perf_event_header){ PERF_RECORD_SAMPLE, hit->misc, SAMPLE_MIN_SIZE };
	head->id = event->id;
	head->ip = hit->event_regs->ip;
	head->ids = (struct record_ids){ task->tgid, task->pid };
	head->time = hit->time;
	if (!event->is_plain) {
		sample_write_rest(head, sampler, counter, event, hit);
		return;
	}

	out[0] = sampler->cpu;
	out[1] = counter->period.events;
	out[2] = sample_raw(hit);
	sample_commit(ring, SAMPLE_MIN_SIZE);
}

static __always_inline void sample_take_event(struct sampler *sampler, struct counter *counter,
					      const struct event *event, const struct hit *hit)
{
	struct pmusamp_tally *tally = &sampler->tallies[event->id - 1];

	if (unlikely(!(event->places & hit->place) || !event_matches_cgroup(event, current))) {
		tally->filtered++;
	} else if (unlikely(!ring_has_room(counter->ring, event->max_size))) {
		tally->lost++;
	} else {
		tally->written[hit->context]++;
		sample_write(sampler, counter, event, hit);
	}
}

void sample_take_other_events(struct sampler *sampler, struct counter *counter,
			      const struct hit *hit);

/* As the one writer of the counter's ring: a sample, or a tally, for each of its events. */
static __always_inline void sample_take(struct sampler *sampler, struct counter *counter,
					const struct hit *hit)
{
	counter->overflows++;
	sample_take_event(sampler, counter, counter->events, hit);
	if (unlikely(counter->events->next))
		sample_take_other_events(sampler, counter, hit);
}

#endif
