/* SPDX-License-Identifier: GPL-2.0 */
/* What a recorded branch was, from its instruction. Hot code is read once and remembered. */
#ifndef PMUSAMP_DECODE_H
#define PMUSAMP_DECODE_H

#include <linux/hash.h>
#include <linux/sched.h>

#include "thunk.h"

#define DECODE_CACHE_BITS 10

struct decode_entry {
	u64 from, to;
	u32 program;
	struct decoded decoded;
};

struct decode_cache {
	struct decode_entry entries[1 << DECODE_CACHE_BITS];
};

/* Tells apart the programs that may have other code at the same user address. */
static inline u32 decode_current_program(void)
{
	return current->tgid ^ current->self_exec_id << 22;
}

void decode_and_remember(struct decode_entry *entry, const struct branch *branch, u32 program);

/* NMI context. @program is 0 for a branch from the kernel, and otherwise the current one. */
static __always_inline struct decoded decode_in(struct decode_cache *cache,
						const struct branch *branch, u32 program)
{
	struct decode_entry *entry =
		&cache->entries[hash_32(branch->from + branch->to, DECODE_CACHE_BITS)];

	if (unlikely(entry->from != branch->from || entry->to != branch->to ||
		     entry->program != program))
		decode_and_remember(entry, branch, program);
	return entry->decoded;
}

/* NMI context, for any branch of the current task, which runs @program. */
static __always_inline struct decoded decode(struct decode_cache *cache,
					     const struct branch *branch, u32 program)
{
	return decode_in(cache, branch, is_kernel_address(branch->from) ? 0 : program);
}

/* The kinds of branch, BRANCH_KIND_*, that end this kernel's thunks; 0 if it uses none. */
u32 decode_thunk_kinds(void);

#endif
