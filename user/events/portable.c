// SPDX-License-Identifier: GPL-2.0
/* Names that mean the same on every CPU, though their codes differ. These need no table. */
#include "events/catalog.h"
#include "events/cpu.h"

enum core {
	SKYLAKE,
	ICELAKE,
	GOLDEN_COVE,
	GRACEMONT,
	ZEN,
	UNKNOWN_CORE,
	CORE_COUNT
};

/* The cache events count what they do under perf. A code of 0 means that the core has none. */
static const struct {
	const char *name;
	uint16_t codes[CORE_COUNT];
	const char *description;
} portable[] = {
	{ "taken-branches", { 0x20c4, 0x20c4, 0x20c4, 0xc0c4, 0x00c4 }, "Taken branches retired" },
	{ "branch-loads", { 0x00c4, 0x00c4, 0x00c4, 0x00c4, 0x00c2 }, "As branches" },
	{ "branch-load-misses", { 0x00c5, 0x00c5, 0x00c5, 0x00c5, 0x00c3 }, "As branch-misses" },
	{ "L1-dcache-loads", { 0x81d0, 0x81d0, 0x81d0, 0x81d0, 0x0040 }, "Loads" },
	{ "L1-dcache-load-misses", { 0x0151, 0x0151, 0xe124, 0, 0xc860 }, "Data cache misses" },
	{ "L1-dcache-stores", { 0x82d0, 0x82d0, 0x82d0, 0x82d0, 0 }, "Stores" },
	{ "L1-dcache-prefetches", { 0, 0, 0, 0, 0xff5a }, "Data prefetches by the hardware" },
	{ "L1-icache-loads", { 0, 0, 0, 0x0380, 0x0080 }, "Instruction fetches" },
	{ "L1-icache-load-misses", { 0x0283, 0x0283, 0xe424, 0x0280, 0x0081 }, "Fetch misses" },
	{ "dTLB-loads", { 0x81d0, 0x81d0, 0x81d0, 0x81d0, 0xff45 }, "Data TLB look-ups" },
	{ "dTLB-load-misses", { 0x0e08, 0x0e08, 0x0e12, 0x0e08, 0xf045 }, "Page walks for loads" },
	{ "dTLB-stores", { 0x82d0, 0x82d0, 0x82d0, 0x82d0, 0 }, "Data TLB look-ups for stores" },
	{ "dTLB-store-misses", { 0x0e49, 0x0e49, 0x0e13, 0x0e49, 0 }, "Page walks for stores" },
	{ "iTLB-loads", { 0x2085, 0, 0, 0, 0x0084 }, "Fetches that hit the second-level TLB" },
	{ "iTLB-load-misses", { 0x0e85, 0x0e85, 0x0e11, 0x0481, 0xff85 }, "Fetches' TLB misses" },
	{ "tx-capacity-read", { 0, 0x8054, 0x8054, 0, 0 }, "Aborts for reading too many lines" },
};

/* Intel counts these as off-core responses, and AMD outside the core's PMU. */
static const char *const beyond_the_core[] = {
	"LLC-loads",  "LLC-load-misses",  "LLC-stores",	 "LLC-store-misses",
	"node-loads", "node-load-misses", "node-stores", "node-store-misses",
};

struct cores {
	enum core performance, efficiency;
};

static struct cores all(enum core core)
{
	return (struct cores){ core, core };
}

static struct cores intel_cores(unsigned int model)
{
	switch (model) {
	case 0x4e:
	case 0x55:
	case 0x5e:
	case 0x8e:
	case 0x9e:
	case 0xa5 ... 0xa6:
		return all(SKYLAKE);
	case 0x6a:
	case 0x6c:
	case 0x7d ... 0x7e:
	case 0x8c ... 0x8d:
	case 0xa7:
		return all(ICELAKE);
	case 0x8f:
	case 0xad ... 0xae:
	case 0xcf:
		return all(GOLDEN_COVE);
	case 0x97:
	case 0x9a:
	case 0xaa:
	case 0xac:
	case 0xb7:
	case 0xba:
	case 0xbf:
		return (struct cores){ GOLDEN_COVE, GRACEMONT };
	case 0xaf:
	case 0xb6:
	case 0xbe:
		return all(GRACEMONT);
	default:
		return all(UNKNOWN_CORE);
	}
}

static struct cores identify_cores(void)
{
	const struct cpu_identity *cpu = cpu_identity();

	if (cpu->is_intel && cpu->family == 6)
		return intel_cores(cpu->model);
	return all(cpu->is_amd && cpu->family >= 0x17 ? ZEN : UNKNOWN_CORE);
}

void portable_load(struct buffer *events)
{
	struct cores cores = identify_cores();

	for (size_t i = 0; i < ARRAY_SIZE(portable); i++) {
		uint16_t performance = portable[i].codes[cores.performance];
		uint16_t efficiency = portable[i].codes[cores.efficiency];
		struct named_event event = {
			.name = portable[i].name,
			.description = portable[i].description,
			.refusal =
				cores.performance == UNKNOWN_CORE ?
					"its code on this CPU is not known; use the vendor's name" :
					"this CPU has no such event",
		};

		if (performance)
			named_event_encode(&event, PMUSAMP_CORE_PERFORMANCE, performance, false);
		if (efficiency)
			named_event_encode(&event, PMUSAMP_CORE_EFFICIENCY, efficiency, false);
		buffer_put(events, &event, sizeof(event));
	}
	for (size_t i = 0; i < ARRAY_SIZE(beyond_the_core); i++) {
		struct named_event event = {
			.name = beyond_the_core[i],
			.description = "Off-core requests",
			.refusal =
				"it is an off-core event; cache-references and cache-misses work",
		};

		buffer_put(events, &event, sizeof(event));
	}
}
