// SPDX-License-Identifier: GPL-2.0
/* From the hardware's branch records to the stack that an event asked for. */
#include <linux/bitfield.h>

#include "branch.h"
#include "compat.h"
#include "context.h"
#include "decode.h"

static const u8 perf_types[BRANCH_CLASS_COUNT] = {
	[BRANCH_COND] = PERF_BR_COND,	      [BRANCH_CALL] = PERF_BR_CALL,
	[BRANCH_IND_CALL] = PERF_BR_IND_CALL, [BRANCH_RETURN] = PERF_BR_RET,
	[BRANCH_IND_JUMP] = PERF_BR_IND,      [BRANCH_JUMP] = PERF_BR_UNCOND,
	[BRANCH_SYSCALL] = PERF_BR_SYSCALL,   [BRANCH_SYSRET] = PERF_BR_SYSRET,
	[BRANCH_IRQ] = PERF_BR_IRQ,	      [BRANCH_IRET] = PERF_BR_ERET,
};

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
			if (branches[i].to == resumed_at && is_kernel_address(branches[i].from) &&
			    decode(sampler->decode_cache, &branches[i], 0).class == BRANCH_IRET)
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

static __always_inline bool is_wanted(const struct branch *branch,
				      const struct branch_filter *filter)
{
	return is_wanted_level(branch, filter->levels) &&
	       (branch->flags & filter->flags_tested) == filter->flags_wanted;
}

/* Each of these moves the wanted branches of [@next, @end) to @out, which is not beyond @next. */
static struct branch *keep_by_flags(struct branch *out, const struct branch *next,
				    const struct branch *end, const struct branch_filter *filter)
{
	for (; next < end; next++)
		if (is_wanted(next, filter))
			*out++ = (struct branch){ next->from, next->to,
						  next->flags & filter->flags_kept };
	return out;
}

static __always_inline struct decoded identify(struct decode_cache *cache,
					       const struct branch *branch, u32 program,
					       bool needs_role)
{
	u8 class = FIELD_GET(BRANCH_TYPE, branch->flags);

	if (unlikely(branch->flags & BRANCH_ABORTED))
		return (struct decoded){ .class = BRANCH_ABORT };
	if (class != BRANCH_UNKNOWN && !(needs_role && is_kernel_address(branch->from)))
		return (struct decoded){ .class = class };
	return decode(cache, branch, program);
}

static __always_inline struct branch *keep_if_class(struct branch *out, const struct branch *branch,
						    struct decoded decoded,
						    const struct branch_filter *filter)
{
	u64 flags = branch->flags & filter->flags_kept;

	if (!(filter->classes & BIT(decoded.class)))
		return out;
	if (filter->save_type)
		flags |= (u64)perf_types[decoded.class] << BRANCH_TYPE_SHIFT;
	*out = (struct branch){ branch->from + decoded.fused_offset, branch->to, flags };
	return out + 1;
}

static struct branch *keep_by_class(struct branch *out, const struct branch *next,
				    const struct branch *end, const struct branch_filter *shared,
				    struct decode_cache *cache)
{
	const struct branch_filter filter = *shared; /* so that stores cannot seem to change it */
	u32 program = decode_current_program();

	for (; next < end; next++)
		if (is_wanted(next, &filter))
			out = keep_if_class(out, next, identify(cache, next, program, false),
					    &filter);
	return out;
}

static struct branch *keep_through_thunks(struct branch *out, struct branch *next,
					  const struct branch *end,
					  const struct branch_filter *filter,
					  struct decode_cache *cache)
{
	struct decoded decoded[PMU_MAX_BRANCHES];
	unsigned int count = end - next, i, used;
	u32 program = decode_current_program();

	for (i = 0; i < count; i++)
		decoded[i] = identify(cache, &next[i], program, true);

	for (i = 0; i < count; i += used) {
		used = is_kernel_address(next[i].from) ?
			       thunk_fold(&next[i], &decoded[i], count - i) :
			       1;
		if ((filter->classes & BIT(decoded[i].class)) && is_wanted(&next[i], filter))
			out = keep_if_class(out, &next[i], decoded[i], filter);
	}
	return out;
}

/* Most stacks of user branches have nothing to drop. */
static bool are_all_wanted(struct pmu_branches all, const struct branch_filter *filter)
{
	return filter->hardware_suffices &&
	       !(all.flags & (filter->flags_tested | PMU_BRANCHES_TOUCH_KERNEL));
}

static noinline void correct_fused(struct branch *next, const struct branch *end,
				   struct decode_cache *cache)
{
	u32 program = decode_current_program();

	for (; next < end; next++)
		next->from += decode_in(cache, next, program).fused_offset;
}

static noinline struct branch *keep_wanted(struct branch *stack, unsigned int count,
					   const struct sampler *sampler,
					   const struct branch_filter *filter, struct pt_regs *regs)
{
	struct branch *first = stack, *end;

	if (count && (filter->levels & PMUSAMP_LEVEL_KERNEL)) {
		if (is_nmi_entry(first, regs)) {
			first++;
			count--;
		}
		count = since_last_nmi(sampler, first, count, regs);
	}

	end = first + count;
	if (filter->folds_thunks)
		return keep_through_thunks(stack, first, end, filter, sampler->decode_cache);
	if (filter->decodes)
		return keep_by_class(stack, first, end, filter, sampler->decode_cache);
	return keep_by_flags(stack, first, end, filter);
}

u64 *branch_write_stack(u64 *out, const struct sampler *sampler, const struct branch_filter *filter,
			const struct hit *hit)
{
	struct branch *stack = (struct branch *)(out + 1), *end;
	struct pmu_branches all = {};

	if (filter->call_stack ? READ_ONCE(sampler->calls_of) == current :
				 context_cuts_agree(sampler, hit->context)) {
		all = pmu.branch->read(stack, filter->flags_read);
		/* A debugger's trap stops Intel's records, which shows after the next cut. */
		if (!all.count && pmu.branch->revive)
			pmu.branch->revive();
	}

	end = stack + all.count;
	if (!are_all_wanted(all, filter))
		end = keep_wanted(stack, all.count, sampler, filter, hit->regs);
	else if (filter->decodes)
		correct_fused(stack, end, sampler->decode_cache);
	*out = end - stack;
	return (u64 *)end;
}
