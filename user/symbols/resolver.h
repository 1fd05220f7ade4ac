/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_RESOLVER_H
#define SYMBOLS_RESOLVER_H

#include "perfdata/read/sideband.h"
#include "symbols/dso.h"
#include "symbols/ranges.h"

#define RESOLVER_CACHE_BITS 14

struct process {
	struct ranges *mappings;
	/* Until an exec returns, call chains still lead into the old program. May be NULL. */
	struct ranges *before_exec;
};

struct thread {
	uint32_t pid;
	const char *comm; /* printable; equal names are equal pointers */
	struct process *process;
};

struct resolved {
	uint64_t version; /* of the ranges that were searched */
	uint64_t address;
	struct place *place;
};

/* The recorded machine, as it was at the time of the record being read. */
struct resolver {
	struct catalog catalog;
	GHashTable *threads;
	GHashTable *processes;
	struct ranges *kernel_mappings;
	struct ranges *kernel_symbols;
	struct place *unknown_user;
	struct place *unknown_kernel;
	uint64_t last_version;
	struct resolved *cache;
};

void resolver_init(struct resolver *resolver, const struct search_paths *paths,
		   const struct description *description);
void resolver_free(struct resolver *resolver);

void resolver_apply(struct resolver *resolver, const struct change *change);
struct thread *resolver_thread(struct resolver *resolver, uint32_t pid, uint32_t tid);

/* Whether anything was mapped at the place. All that wasn't is one place for each mode. */
static inline bool place_is_mapped(const struct place *place)
{
	return place != place->dso->whole;
}

/* These are for resolve(), whose slot in the cache they fill if the answer will last. */
struct place *resolver_search_user(struct resolver *resolver, const struct process *process,
				   uint64_t address, struct resolved *slot);
struct place *resolver_search_kernel(struct resolver *resolver, uint64_t address,
				     struct resolved *slot);

/* mode is PERF_RECORD_MISC_KERNEL, PERF_RECORD_MISC_USER or that of a guest. */
static inline struct place *resolve(struct resolver *resolver, const struct thread *thread,
				    uint16_t mode, uint64_t address)
{
	const struct ranges *mappings = resolver->kernel_mappings;
	struct resolved *slot;

	if (mode == PERF_RECORD_MISC_USER)
		mappings = thread->process->mappings;
	else if (mode != PERF_RECORD_MISC_KERNEL)
		return mode == PERF_RECORD_MISC_GUEST_KERNEL ? resolver->unknown_kernel :
							       resolver->unknown_user;

	slot = &resolver->cache[(address + mappings->version) * 0x9e3779b97f4a7c15 >>
				(64 - RESOLVER_CACHE_BITS)];
	if (slot->address == address && slot->version == mappings->version)
		return slot->place;
	if (mode == PERF_RECORD_MISC_USER)
		return resolver_search_user(resolver, thread->process, address, slot);
	return resolver_search_kernel(resolver, address, slot);
}

/* For an address that comes without a mode, such as a branch's. */
static inline struct place *resolve_any(struct resolver *resolver, const struct thread *thread,
					uint64_t address)
{
	return resolve(resolver, thread,
		       address >> 63 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, address);
}

#endif
