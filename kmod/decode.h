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

struct decoded decode_and_remember(struct decode_entry *entry, const struct branch *branch,
				   u32 program);

/* NMI context, for a branch of the current task. */
static __always_inline struct decoded decode(struct decode_cache *cache,
					     const struct branch *branch, u32 program)
{
	struct decode_entry *entry =
		&cache->entries[hash_32(branch->from + branch->to, DECODE_CACHE_BITS)];

	if (is_kernel_address(branch->from))
		program = 0;
	if (likely(entry->from == branch->from && entry->to == branch->to &&
		   entry->program == program))
		return entry->decoded;
	return decode_and_remember(entry, branch, program);
}

/* The kinds of branch, BRANCH_KIND_*, that end this kernel's thunks; 0 if it uses none. */
u32 decode_thunk_kinds(void);

#endif
