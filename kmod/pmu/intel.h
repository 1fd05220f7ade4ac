/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_PMU_INTEL_H
#define PMUSAMP_PMU_INTEL_H

#include "pmu.h"

/* What CPUID does not tell about a kind of core. */
enum intel_core {
	INTEL_CORE_OTHER,
	INTEL_CORE_SKYLAKE,
};

struct intel_pmu {
	enum intel_core core;
	unsigned int version;
	u64 capabilities;	  /* IA32_PERF_CAPABILITIES */
	u64 slots;		  /* the counters that we may use */
	u32 architectural_events; /* those present, in the order of CPUID.0A:EBX */
};

extern struct intel_pmu intel;

/* Fills in pmu. Returns NULL, or why the counters cannot be driven. */
const char *intel_probe(void);
void intel_lbr_probe(void);
void intel_pebs_probe(void);

int intel_encode(struct pmu_counter *counter, struct refusal *refusal);

#endif
