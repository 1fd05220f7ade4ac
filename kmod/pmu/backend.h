/* SPDX-License-Identifier: GPL-2.0 */
/* What the back ends share: the vendors lay out general counters and LBR_SELECT alike. */
#ifndef PMUSAMP_PMU_BACKEND_H
#define PMUSAMP_PMU_BACKEND_H

#include <linux/perf_event.h>

#include "compat.h"
#include "pmu.h"

#define SELECTOR_CODE (ARCH_PERFMON_EVENTSEL_EVENT | ARCH_PERFMON_EVENTSEL_UMASK)
#define SELECTOR_RAW                                                              \
	(SELECTOR_CODE | ARCH_PERFMON_EVENTSEL_EDGE | ARCH_PERFMON_EVENTSEL_INV | \
	 ARCH_PERFMON_EVENTSEL_CMASK)

/* Each fills in pmu. They return NULL, or why the counters cannot be driven. */
const char *intel_probe(void);
const char *amd_probe(void);
void amd_lbr_probe(void);

static inline u32 pmu_selector_msr(unsigned int slot)
{
	return pmu.selector_msr + slot * pmu.msr_stride;
}

/* The selector for @config, enabled. */
u64 pmu_selector(const struct pmu_cpu *cpu, const struct pmu_event *event, u64 config);
u64 pmu_find_foreign_general(void);
/* Saves a general counter's registers, and writes @selector. */
void pmu_arm_general(struct pmu_counter *counter, u32 first_value_msr, u64 selector);
void pmu_restore_counters(const struct pmu_cpu *cpu);

/* LBR_SELECT, whose bits suppress: the kernel, user mode, and then each kind of branch. */
static inline u64 pmu_branch_suppressions(const struct pmu_setup *setup)
{
	return (setup->branch_levels & PMUSAMP_LEVEL_KERNEL ? 0 : BIT(0)) |
	       (setup->branch_levels & PMUSAMP_LEVEL_USER ? 0 : BIT(1)) |
	       (BRANCH_KIND_ALL & ~setup->branch_kinds) << 2;
}

#endif
