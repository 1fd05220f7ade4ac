// SPDX-License-Identifier: GPL-2.0
#include <linux/sizes.h>
#include <linux/uaccess.h>

#include "callchain.h"
#include "unwind.h"

/* Code without frame pointers leaves a small or unaligned number there, and each fault is dear. */
#define LOWEST_FRAME SZ_64K

/*
 * A frame is the caller's frame pointer and the return address, in words of @word bytes. The test
 * for stray bits stands for access_ok(): it admits only the guard page besides, which faults.
 */
static __always_inline u64 *follow_frames(u64 *out, const u64 *end, unsigned long frame, int word)
{
	const unsigned long stray_bits = ~(TASK_SIZE_MAX | ~PAGE_MASK) | (word - 1);

	if (!user_read_access_begin((void __user *)frame, 2 * word))
		return out;

	while (out < end) {
		unsigned long next, address;

		if (word == sizeof(u64)) {
			unsafe_get_user(next, (u64 __user *)frame, done);
			unsafe_get_user(address, (u64 __user *)frame + 1, done);
		} else {
			unsafe_get_user(next, (u32 __user *)frame, done);
			unsafe_get_user(address, (u32 __user *)frame + 1, done);
		}
		/* perf would read garbage with the top bit set as a mark. @end bounds a cycle. */
		*out++ = address & LONG_MAX;
		if ((next & stray_bits) || next < LOWEST_FRAME)
			break;
		/* A mispredicted check must not lead to a load from kernel memory. */
		frame = next & LONG_MAX;
	}
done:
	user_read_access_end();
	return out;
}

/* Not inline, which leaves its loop enough registers. */
static noinline u64 *follow_long_frames(u64 *out, const u64 *end, unsigned long frame)
{
	return follow_frames(out, end, frame, sizeof(u64));
}

/* In the kernel, the page tables in use may not be the task's, and only this call can tell. */
static bool may_read(const struct hit *hit, unsigned long address)
{
	u8 probe;

	return user_mode(hit->regs) ||
	       !copy_from_user_nmi(&probe, (void __user *)address, sizeof(probe));
}

static u64 *walk_user(u64 *out, const u64 *end, const struct hit *hit, struct pt_regs *regs)
{
	bool long_mode = user_64bit_mode(regs);
	unsigned long frame = long_mode ? regs->bp : (u32)regs->bp;

	if (frame < regs->sp || frame >= TASK_SIZE_MAX || !may_read(hit, frame))
		return out;

	pagefault_disable();
	if (long_mode)
		out = follow_long_frames(out, end, frame);
	else
		out = follow_frames(out, end, frame, sizeof(u32));
	pagefault_enable();
	return out;
}

u64 *callchain_write(u64 *out, const struct sampler *sampler, const struct event *event,
		     const struct hit *hit)
{
	u64 *count = out++, *end = out + sampler->plan->max_stack;
	struct pt_regs *user_regs = hit_user_regs(hit);
	u64 ip = hit->event_regs->ip;

	if (hit->place != PLACE_USER) {
		end++;
		*out++ = PERF_CONTEXT_KERNEL;
		*out++ = ip;
		if (!user_mode(hit->regs))
			out = unwind_kernel(out, end, hit->regs,
					    sampler->unwind_cache + !!in_nmi());
		ip = user_regs ? user_regs->ip : 0;
	}

	/* Readers make the user's half from a copied stack or from branch records, if there are. */
	if (out < end && user_regs && !event->user_stack) {
		end++;
		*out++ = PERF_CONTEXT_USER;
		*out++ = ip;
		if (!event->branches.call_stack)
			out = walk_user(out, end, hit, user_regs);
	}

	*count = out - count - 1;
	return out;
}
