// SPDX-License-Identifier: GPL-2.0
/* From an overflow to a record in perf.data's layout. */
#include <linux/uaccess.h>
#include <asm/perf_regs.h>

#include "branch.h"
#include "callchain.h"
#include "message.h"
#include "sample.h"
#include "stream.h"

/* CPU, PERIOD and RAW follow. */
#define SAMPLE_MIN_SIZE (sizeof(struct sample_head) + 3 * sizeof(u64))

#define ONE_WORD_FIELDS (PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION)

void sample_set_max_size(const struct plan *plan, struct event *event)
{
	u32 words = hweight64(event->fields & ONE_WORD_FIELDS);

	if (event->fields & PERF_SAMPLE_CALLCHAIN)
		words += CALLCHAIN_EXTRA_WORDS + plan->max_stack;
	if (event->fields & PERF_SAMPLE_BRANCH_STACK)
		words += 1 + pmu.branch_depth * sizeof(struct branch) / sizeof(u64);
	if (event->fields & PERF_SAMPLE_REGS_INTR)
		words += 1 + hweight64(event->regs);
	if (event->fields & PERF_SAMPLE_REGS_USER)
		words += 1 + hweight64(event->user_regs);
	if (event->fields & PERF_SAMPLE_STACK_USER)
		words += 2;

	event->max_size = SAMPLE_MIN_SIZE + words * sizeof(u64);
	event->user_stack = min_t(u32, event->user_stack, MESSAGE_MAX_RECORDS - event->max_size);
	event->max_size += event->user_stack;
}

static __always_inline u64 *write_chosen_regs(u64 *out, const struct pt_regs *regs, u64 chosen)
{
	/* In the order of enum perf_event_x86_regs. */
	const u64 values[] = {
		regs->ax,  regs->bx,  regs->cx,	 regs->dx,    regs->si,	     regs->di,
		regs->bp,  regs->sp,  regs->ip,	 regs->flags, (u16)regs->cs, (u16)regs->ss,
		0,	   0,	      0,	 0,	      regs->r8,	     regs->r9,
		regs->r10, regs->r11, regs->r12, regs->r13,   regs->r14,     regs->r15,
	};
	unsigned int i;

#pragma GCC unroll 24
	for (i = 0; i < ARRAY_SIZE(values); i++)
		if (chosen & PMUSAMP_REGS_KNOWN & BIT_ULL(i))
			*out++ = values[i];
	return out;
}

static u64 *write_regs(u64 *out, const struct pt_regs *regs, u64 chosen)
{
	if (!regs) {
		*out++ = PERF_SAMPLE_REGS_ABI_NONE;
		return out;
	}
	*out++ = (u16)regs->cs == __USER32_CS ? PERF_SAMPLE_REGS_ABI_32 : PERF_SAMPLE_REGS_ABI_64;

	/* The usual choice is all of them, which compiles to plain copies. */
	if (chosen == PMUSAMP_REGS_KNOWN)
		return write_chosen_regs(out, regs, PMUSAMP_REGS_KNOWN);
	return write_chosen_regs(out, regs, chosen);
}

/* Unlike perf's, the field is only as long as what was copied. */
static u64 *write_user_stack(u64 *out, const struct pt_regs *regs, unsigned long size)
{
	/* Above the main thread's first frame are only its arguments and environment. */
	if (regs && regs->sp <= current->mm->start_stack)
		size = min(size, current->mm->start_stack - regs->sp + sizeof(u64));
	size = regs ? size - copy_from_user_nmi(out + 1, (void __user *)regs->sp, size) : 0;
	size = ALIGN_DOWN(size, sizeof(u64));

	*out++ = size;
	if (!size)
		return out;
	out += size / sizeof(u64);
	*out++ = size;
	return out;
}

static __always_inline u16 misc_of(const struct hit *hit)
{
	u16 misc = hit->precise ? PERF_RECORD_MISC_EXACT_IP : 0;

	if (hit->place == PLACE_USER)
		return misc | PERF_RECORD_MISC_USER;
	/* An overflow inside a guest is replayed with registers that point into KVM. */
	if (unlikely(current->flags & PF_VCPU) && hit->context == PMUSAMP_CONTEXT_TASK)
		return misc | PERF_RECORD_MISC_GUEST_KERNEL;
	return misc | PERF_RECORD_MISC_KERNEL;
}

/* @fields is the event's, apart so that a constant can stand for it. Returns the size. */
static __always_inline size_t write_sample(struct sample_head *head, struct sampler *sampler,
					   const struct event *event, u64 fields, u64 period,
					   const struct hit *hit)
{
	const struct pt_regs *regs = hit->precise ? &hit->precise->regs : hit->regs;
	u64 *out = (u64 *)(head + 1);
	size_t size;

	head->id = event->id;
	head->ip = regs->ip;
	head->ids = record_ids_of(sampler->plan, current);
	head->time = hit->time;
	if (fields & PERF_SAMPLE_ADDR)
		*out++ = hit->precise->address;
	*out++ = sampler->cpu;
	*out++ = period;
	if (fields & PERF_SAMPLE_CALLCHAIN)
		out = callchain_write(out, sampler, event, hit, regs->ip);
	*out++ = (u64)hit->context << 32 | sizeof(u32);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		out = branch_write_stack(out, sampler, &event->branches, hit);
	if (fields & PERF_SAMPLE_REGS_USER)
		out = write_regs(out, hit_user_regs(hit), event->user_regs);
	if (fields & PERF_SAMPLE_STACK_USER)
		out = write_user_stack(out, hit_user_regs(hit), event->user_stack);
	if (fields & PERF_SAMPLE_WEIGHT)
		*out++ = hit->precise->weight;
	if (fields & PERF_SAMPLE_TRANSACTION)
		*out++ = hit->precise->transaction;
	if (fields & PERF_SAMPLE_REGS_INTR)
		out = write_regs(out, regs, event->regs);

	size = (void *)out - (void *)head;
	head->header = (struct perf_event_header){ PERF_RECORD_SAMPLE, misc_of(hit), size };
	return size;
}

void sample_take(struct sampler *sampler, struct counter *counter, const struct hit *hit)
{
	const struct event *event = counter->source->events;

	counter->overflows++;
	do {
		struct pmusamp_tally *tally = &sampler->tallies[event->id - 1];
		u64 period = counter->period.events;
		struct sample_head *head;
		size_t size;

		if (!(event->places & hit->place) || !event_matches_cgroup(event, current)) {
			tally->filtered++;
			continue;
		}

		head = ring_reserve(counter->ring, event->max_size);
		if (unlikely(!head)) {
			tally->lost++;
			continue;
		}

		if (event->fields)
			size = write_sample(head, sampler, event, event->fields, period, hit);
		else
			size = write_sample(head, sampler, event, 0, period, hit);
		tally->written[hit->context]++;
		if (ring_commit(counter->ring, size))
			stream_wake();
	} while ((event = event->next));
}
