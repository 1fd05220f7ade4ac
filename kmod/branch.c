// SPDX-License-Identifier: GPL-2.0
/* From the hardware's branch records to the stack that an event asked for. */
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include "branch.h"
#include "compat.h"
#include "context.h"

static const u8 perf_types[BRANCH_CLASS_COUNT] = {
	[BRANCH_COND] = PERF_BR_COND,	      [BRANCH_CALL] = PERF_BR_CALL,
	[BRANCH_IND_CALL] = PERF_BR_IND_CALL, [BRANCH_RETURN] = PERF_BR_RET,
	[BRANCH_IND_JUMP] = PERF_BR_IND,      [BRANCH_JUMP] = PERF_BR_UNCOND,
	[BRANCH_SYSCALL] = PERF_BR_SYSCALL,   [BRANCH_SYSRET] = PERF_BR_SYSRET,
	[BRANCH_IRQ] = PERF_BR_IRQ,	      [BRANCH_IRET] = PERF_BR_ERET,
};

/* Returns how many bytes could be read. */
static u8 read_kernel_text(u8 *text, u64 address, u8 len)
{
	/* A program can plant any address by jumping to it, and elsewhere it may be a device's. */
	if (address < __START_KERNEL_map || address >= MODULES_END - len)
		return 0;
	if (!copy_from_kernel_nofault(text, (void *)address, len))
		return len;

	len = min_t(u64, len, PAGE_SIZE - offset_in_page(address));
	return copy_from_kernel_nofault(text, (void *)address, len) ? 0 : len;
}

static enum branch_class classify(const struct branch *branch)
{
	u8 text[BRANCH_MAX_INSN + 1], len;

	if (branch->flags & BRANCH_ABORTED)
		return BRANCH_ABORT;
	if (is_kernel_address(branch->from)) {
		len = read_kernel_text(text, branch->from, sizeof(text));
		return branch_classify(branch, text, len, true);
	}
	if (!current->mm)
		return BRANCH_UNKNOWN;
	len = sizeof(text) - copy_from_user_nmi(text, (void __user *)branch->from, sizeof(text));
	return branch_classify(branch, text, len, user_64bit_mode(task_pt_regs(current)));
}

/* The one real branch from an instruction that has yet to run closes a short loop. */
static bool is_nmi_entry(const struct branch *newest, const struct pt_regs *regs)
{
	return newest->from == regs->ip && is_kernel_address(newest->to) &&
	       regs->ip - newest->to >= PAGE_SIZE;
}

/*
 * The records thaw before an NMI has returned, so they go on with its way out. That has no
 * indirect branch, and any other filter records far branches. Returns how many came after.
 */
static unsigned int since_last_nmi(const struct sampler *sampler, const struct branch *branches,
				   unsigned int count, struct pt_regs *regs)
{
	const struct pmu_setup *setup = sampler->pmu.setup;
	u64 resumed_at = sampler->last_nmi_ip;
	unsigned int i;

	if (!(setup->branch_kinds & BRANCH_KIND_FAR) || !resumed_at)
		return count;

	if (is_kernel_address(resumed_at) || (setup->branch_levels & PMUSAMP_LEVEL_USER)) {
		for (i = 0; i < count; i++)
			if (branches[i].to == resumed_at && classify(&branches[i]) == BRANCH_IRET)
				break;
		return i;
	}

	/* Its IRET went unrecorded, to user mode. What follows an entry from there is safe. */
	for (i = count; i > 0; i--)
		if (!is_kernel_address(branches[i - 1].from))
			return i;
	return user_mode(regs) ? 0 : count;
}

static __always_inline bool is_ours(u64 address)
{
	return address - module_text_start(THIS_MODULE) < module_text_size(THIS_MODULE);
}

static __always_inline bool is_wanted_level(const struct branch *branch, u8 levels)
{
	if (!(levels & PMUSAMP_LEVEL_KERNEL))
		return !is_kernel_address(branch->from | branch->to);
	if (!(levels & PMUSAMP_LEVEL_USER) && !is_kernel_address(branch->to))
		return false;
	return !is_ours(branch->from) && !is_ours(branch->to);
}

/* Moves the wanted branches of [@next, @end) to @out, which is not beyond @next. */
static struct branch *keep_wanted(struct branch *out, const struct branch *next,
				  const struct branch *end, const struct branch_filter *filter)
{
	for (; next < end; next++) {
		u64 flags = next->flags & filter->flags_kept;

		if (!is_wanted_level(next, filter->levels) ||
		    (next->flags & filter->flags_tested) != filter->flags_wanted)
			continue;
		if (filter->decodes) {
			enum branch_class class = classify(next);

			if (!(filter->classes & BIT(class)))
				continue;
			if (filter->save_type)
				flags |= (u64)perf_types[class] << BRANCH_TYPE_SHIFT;
		}
		*out++ = (struct branch){ next->from, next->to, flags };
	}
	return out;
}

/* Most stacks of user branches are right as the hardware wrote them. */
static bool are_all_wanted(const struct branch *next, const struct branch *end,
			   const struct branch_filter *filter)
{
	u64 addresses = 0, flags = 0;

	if (filter->levels != PMUSAMP_LEVEL_USER || filter->decodes || filter->flags_wanted)
		return false;

	for (; next < end; next++) {
		addresses |= next->from | next->to;
		flags |= next->flags;
	}
	return !is_kernel_address(addresses) &&
	       !(flags & (filter->flags_tested | ~filter->flags_kept));
}

u64 *branch_write_stack(u64 *out, const struct sampler *sampler, const struct branch_filter *filter,
			const struct hit *hit)
{
	struct branch *stack = (struct branch *)(out + 1), *first = stack, *end;
	unsigned int count = 0;

	if (hit->has_branches && context_cuts_agree(sampler, hit->context))
		count = pmu.branch->read(stack, filter->reads_flags);

	if (count && (filter->levels & PMUSAMP_LEVEL_KERNEL)) {
		if (is_nmi_entry(first, hit->regs)) {
			first++;
			count--;
		}
		count = since_last_nmi(sampler, first, count, hit->regs);
	}

	end = first + count;
	if (!are_all_wanted(first, end, filter))
		end = keep_wanted(stack, first, end, filter);
	*out = end - stack;
	return (u64 *)end;
}
