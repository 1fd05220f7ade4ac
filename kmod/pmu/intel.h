/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_PMU_INTEL_H
#define PMUSAMP_PMU_INTEL_H

#include "backend.h"

/* Events with these codes can use only these general counters: none, if we cannot drive them. */
struct intel_limit {
	u8 first_event, last_event;
	u8 umask; /* 0 for any */
	u8 slots;
};

/* What CPUID does not tell about a kind of core. */
struct intel_core {
	const char *name;
	const struct intel_limit *limits; /* the first that matches holds; the last matches all */
	bool has_lbr_stack;		  /* Skylake's, of 32 entries */
	bool is_atom;
};

struct intel_pmu {
	const struct intel_core *core, *efficiency_core;
	unsigned int version;
	u64 capabilities;	  /* IA32_PERF_CAPABILITIES */
	u64 slots;		  /* the counters that we may use */
	u32 architectural_events; /* those present, in the order of CPUID.0A:EBX */
	bool adaptive_pebs;
};

extern struct intel_pmu intel;

static inline const struct intel_core *intel_core_of(const struct pmu_cpu *cpu)
{
	return cpu->core == PMUSAMP_CORE_EFFICIENCY ? intel.efficiency_core : intel.core;
}

/* Leaves intel.core NULL on a CPU that we cannot drive safely. */
void intel_identify_cores(void);
void intel_lbr_probe(void);
void intel_pebs_probe(void);

int intel_encode(const struct pmu_cpu *cpu, struct pmu_counter *counter, struct refusal *refusal);

#endif
