// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/uaccess.h>
#include <asm/unwind.h>

#include "callchain.h"

/* Code without frame pointers often leaves a small number there, and each fault is dear. */
#define LOWEST_FRAME SZ_64K

static u64 *walk_kernel(u64 *out, const u64 *end, struct pt_regs *regs)
{
	struct unwind_state state;

	for (unwind_start(&state, current, regs, NULL); out < end && !unwind_done(&state);
	     unwind_next_frame(&state)) {
		unsigned long address = unwind_get_return_address(&state);

		if (!address)
			break;
		/* The frame-pointer unwinder starts at the interrupted instruction itself. */
		if (IS_ENABLED(CONFIG_UNWINDER_ORC) || address != regs->ip)
			*out++ = address;
	}
	return out;
}

/*
 * A frame is the caller's frame pointer and the return address, in words of @word bytes. One
 * range check on each pointer stands for access_ok(), and the first is known to be mapped.
 */
static __always_inline u64 *follow_frames(u64 *out, const u64 *end, unsigned long frame, int word)
{
	const unsigned long span = TASK_SIZE_MAX - 2 * word - LOWEST_FRAME;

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
		/* perf would read a "kernel address" here as a mark, or resolve it as one. */
		if (is_kernel_address(address))
			break;
		*out++ = address;
		if (next == frame || next - LOWEST_FRAME > span)
			break;
		/* A mispredicted check must not lead to a load from kernel memory. */
		frame = next & LONG_MAX;
	}
done:
	user_read_access_end();
	return out;
}

static u64 *walk_user(u64 *out, const u64 *end, struct pt_regs *regs)
{
	bool long_mode = user_64bit_mode(regs);
	unsigned long frame = long_mode ? regs->bp : (u32)regs->bp;
	u8 probe;

	/* Only this call can tell whether the page tables in use are the task's. */
	if (frame < regs->sp || copy_from_user_nmi(&probe, (void __user *)frame, sizeof(probe)))
		return out;

	pagefault_disable();
	if (long_mode)
		out = follow_frames(out, end, frame, sizeof(u64));
	else
		out = follow_frames(out, end, frame, sizeof(u32));
	pagefault_enable();
	return out;
}

static bool has_user_half(void)
{
	return current->mm && !(current->flags & (PF_KTHREAD | PF_IO_WORKER));
}

u64 *callchain_write(u64 *out, const struct hit *hit, u64 ip, unsigned int max_frames)
{
	struct pt_regs *user_regs = user_mode(hit->regs) ? hit->regs : task_pt_regs(current);
	u64 *count = out++, *end = out + max_frames;

	if (hit->place != PLACE_USER) {
		end++;
		*out++ = PERF_CONTEXT_KERNEL;
		*out++ = ip;
		if (!user_mode(hit->regs))
			out = walk_kernel(out, end, hit->regs);
		ip = user_regs->ip;
	}

	if (out < end && has_user_half()) {
		end++;
		*out++ = PERF_CONTEXT_USER;
		*out++ = ip;
		out = walk_user(out, end, user_regs);
	}

	*count = out - count - 1;
	return out;
}
