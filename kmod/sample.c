// SPDX-License-Identifier: GPL-2.0
/* A sample's optional fields, in perf.data's layout. */
#include <linux/uaccess.h>
#include <asm/perf_regs.h>

#include "branch.h"
#include "callchain.h"
#include "message.h"
#include "sample.h"

#define ONE_WORD_FIELDS (PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION)
#define USER_AND_PRECISE_FIELDS                                                \
	(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER | PERF_SAMPLE_WEIGHT | \
	 PERF_SAMPLE_TRANSACTION)

void sample_plan(const struct plan *plan, struct event *event)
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
	event->is_plain = !event->fields && !plan->pid_ns && !plan->clock;
}

/* In the order of enum perf_event_x86_regs. */
static __always_inline u64 reg_value(const struct pt_regs *regs, unsigned int index)
{
	static const u8 offsets[PERF_REG_X86_64_MAX] = {
		[PERF_REG_X86_AX] = offsetof(struct pt_regs, ax),
		[PERF_REG_X86_BX] = offsetof(struct pt_regs, bx),
		[PERF_REG_X86_CX] = offsetof(struct pt_regs, cx),
		[PERF_REG_X86_DX] = offsetof(struct pt_regs, dx),
		[PERF_REG_X86_SI] = offsetof(struct pt_regs, si),
		[PERF_REG_X86_DI] = offsetof(struct pt_regs, di),
		[PERF_REG_X86_BP] = offsetof(struct pt_regs, bp),
		[PERF_REG_X86_SP] = offsetof(struct pt_regs, sp),
		[PERF_REG_X86_IP] = offsetof(struct pt_regs, ip),
		[PERF_REG_X86_FLAGS] = offsetof(struct pt_regs, flags),
		[PERF_REG_X86_CS] = offsetof(struct pt_regs, cs),
		[PERF_REG_X86_SS] = offsetof(struct pt_regs, ss),
		[PERF_REG_X86_R8] = offsetof(struct pt_regs, r8),
		[PERF_REG_X86_R9] = offsetof(struct pt_regs, r9),
		[PERF_REG_X86_R10] = offsetof(struct pt_regs, r10),
		[PERF_REG_X86_R11] = offsetof(struct pt_regs, r11),
		[PERF_REG_X86_R12] = offsetof(struct pt_regs, r12),
		[PERF_REG_X86_R13] = offsetof(struct pt_regs, r13),
		[PERF_REG_X86_R14] = offsetof(struct pt_regs, r14),
		[PERF_REG_X86_R15] = offsetof(struct pt_regs, r15),
	};
	const void *value = (const void *)regs + offsets[index];

	if (index == PERF_REG_X86_CS || index == PERF_REG_X86_SS)
		return *(const u16 *)value;
	return *(const u64 *)value;
}

static __always_inline u64 *write_regs(u64 *out, const struct pt_regs *regs, u64 chosen)
{
	unsigned int i;

	if (!regs) {
		*out++ = PERF_SAMPLE_REGS_ABI_NONE;
		return out;
	}
	*out++ = (u16)regs->cs == __USER32_CS ? PERF_SAMPLE_REGS_ABI_32 : PERF_SAMPLE_REGS_ABI_64;

	if (chosen != PMUSAMP_REGS_KNOWN) {
		for (; chosen; chosen &= chosen - 1)
			*out++ = reg_value(regs, __ffs(chosen));
		return out;
	}

	/* The usual choice is all of them, which compiles to plain copies. */
#pragma GCC unroll 24
	for (i = 0; i < PERF_REG_X86_64_MAX; i++)
		if (PMUSAMP_REGS_KNOWN & BIT_ULL(i))
			*out++ = reg_value(regs, i);
	return out;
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

/* Apart, so that the commoner samples need not save registers for it. */
static noinline u64 *write_user_and_precise(u64 *out, const struct event *event,
					    const struct hit *hit)
{
	if (event->fields & PERF_SAMPLE_REGS_USER)
		out = write_regs(out, hit_user_regs(hit), event->user_regs);
	if (event->fields & PERF_SAMPLE_STACK_USER)
		out = write_user_stack(out, hit_user_regs(hit), event->user_stack);
	if (event->fields & PERF_SAMPLE_WEIGHT)
		*out++ = hit->precise->weight;
	if (event->fields & PERF_SAMPLE_TRANSACTION)
		*out++ = hit->precise->transaction;
	return out;
}

void sample_write_rest(struct sample_head *head, const struct sampler *sampler,
		       const struct counter *counter, const struct event *event,
		       const struct hit *hit)
{
	struct ring *ring = counter->ring;
	u64 *out = (u64 *)(head + 1);

	if (event->fields & PERF_SAMPLE_ADDR)
		*out++ = hit->precise->address;
	*out++ = sampler->cpu;
	*out++ = counter->period.events;
	if (unlikely(sampler->plan->pid_ns))
		head->ids = record_ids_of(sampler->plan, current);
	if (unlikely(sampler->plan->clock))
		head->time = record_time(sampler->plan, hit->time);

	if (event->fields & PERF_SAMPLE_CALLCHAIN)
		out = callchain_write(out, sampler, event, hit);
	*out++ = sample_raw(hit);
	if (event->fields & PERF_SAMPLE_BRANCH_STACK)
		out = branch_write_stack(out, sampler, &event->branches, hit);
	if (event->fields & USER_AND_PRECISE_FIELDS)
		out = write_user_and_precise(out, event, hit);
	if (event->fields & PERF_SAMPLE_REGS_INTR)
		out = write_regs(out, hit->event_regs, event->regs);

	head->header.size = (void *)out - (void *)head;
	sample_commit(ring, head->header.size);
}

void sample_take_other_events(struct sampler *sampler, struct counter *counter,
			      const struct hit *hit)
{
	const struct event *event;

	for (event = counter->events->next; event; event = event->next)
		sample_take_event(sampler, counter, event, hit);
}
