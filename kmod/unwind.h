/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_UNWIND_H
#define PMUSAMP_UNWIND_H

#include <asm/ptrace.h>

#define UNWIND_CACHE_BITS  11
#define UNWIND_PROBE_WORDS 256

/* How to get from the frame that a return address belongs to, to its caller's. */
struct unwind_rule {
	u32 address; /* the low half: all kernel text is in the top 2 GB */
	u16 size; /* from the base up to the caller's stack pointer; 0 if only the kernel can tell */
	u8 base_is_bp;
	u8 bp_slot; /* how many words below that the caller's BP was saved; 0 if it was not */
};

/* Zeroed at first, and used by one context at a time. */
struct rule_cache {
	unsigned int generation;
	struct unwind_rule rules[1 << UNWIND_CACHE_BITS];
	unsigned long probe_stack[UNWIND_PROBE_WORDS];
};

/* NMI or hardirq context. Appends the return addresses above @regs, up to @end. */
u64 *unwind_kernel(u64 *out, const u64 *end, struct pt_regs *regs, struct rule_cache *cache);

#endif
