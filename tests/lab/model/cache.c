// SPDX-License-Identifier: GPL-2.0
/* Two direct-mapped caches of virtual addresses. They yield events and latencies, but no delay. */
#include "lab.h"

/* The last level fetches lines in pairs. */
#define LLC_LINE_SIZE (2 * LINE_SIZE)
#define STORE_HIT_L1  1

enum level {
	L1,
	LLC,
	DRAM
};

static const struct {
	uint64_t events;
	unsigned int latency;
	unsigned int source; /* as PEBS encodes it */
} levels[] = {
	[L1] = { 0, 5, 0x1 },
	[LLC] = { EV_L1_MISS, 40, 0x4 },
	[DRAM] = { EV_L1_MISS | EV_LLC_MISS, 200, 0xa },
};

static bool fetch(uint64_t *tags, size_t count, uint64_t line)
{
	bool hit = tags[line % count] == line;

	tags[line % count] = line;
	return hit;
}

static enum level find(struct lab_caches *caches, uint64_t address)
{
	if (fetch(caches->l1, ARRAY_SIZE(caches->l1), address / LINE_SIZE))
		return L1;
	return fetch(caches->llc, ARRAY_SIZE(caches->llc), address / LLC_LINE_SIZE) ? LLC : DRAM;
}

/* An instruction counts once for each kind of event, and reports its first access. */
void lab_cache_access(struct lab_cpu *cpu, uint64_t address, bool store)
{
	struct lab_instruction *last = &cpu->last;
	enum level level = find(&cpu->caches, address);
	uint64_t events = levels[level].events | (store ? EV_STORE : EV_LOAD);

	if (!store && levels[level].latency > cpu->pmu.latency_threshold)
		events |= EV_SLOW_LOAD;
	/* When only loads or only stores are counted, the other kind must not supply the address. */
	if ((events & cpu->watched) && !(last->events & cpu->watched & EV_MEMORY)) {
		last->data_address = address;
		last->latency = store ? 0 : levels[level].latency;
		if (store)
			last->data_source = level == L1 ? STORE_HIT_L1 : 0;
		else
			last->data_source = levels[level].source;
	}
	last->events |= events;
}
