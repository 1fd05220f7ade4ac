// SPDX-License-Identifier: GPL-2.0
/* Skylake's last branch records: a circular stack of 32, frozen by the overflow interrupt. */
#include <linux/bitfield.h>

#include "intel.h"
#include "msr.h"

#define DEPTH 32

#define CAPABILITY_FORMAT GENMASK_ULL(5, 0)
#define FORMAT_INFO	  5

/* LBR_SELECT's bits suppress. Those for the kinds of branch follow these two. */
#define SELECT_NO_KERNEL  BIT(0)
#define SELECT_NO_USER	  BIT(1)
#define SELECT_KIND_SHIFT 2

#define DEBUGCTL_OURS (DEBUGCTLMSR_LBR | DEBUGCTLMSR_FREEZE_LBRS_ON_PMI)

static unsigned int newest(void)
{
	return pmu_msr_read(MSR_LBR_TOS) % DEPTH;
}

/*
 * No branch comes from address 0, so that marks the cut. Should an interrupt come between the
 * two accesses, the mark still lands on the last branch from before this call.
 */
static void lbr_cut(void)
{
	pmu_msr_write(MSR_LBR_NHM_FROM + newest(), 0);
}

/* Other bits of DEBUGCTL belong to the kernel, and may change during a recording. */
static u64 swap_debug_control(u64 ours)
{
	u64 old = pmu_msr_read(MSR_IA32_DEBUGCTLMSR);

	pmu_msr_write(MSR_IA32_DEBUGCTLMSR, (old & ~DEBUGCTL_OURS) | ours);
	return old & DEBUGCTL_OURS;
}

static void lbr_arm(struct pmu_cpu *cpu)
{
	const struct pmu_setup *setup = cpu->setup;
	u64 select = (BRANCH_KIND_ALL & ~setup->branch_kinds) << SELECT_KIND_SHIFT;

	if (!(setup->branch_levels & PMUSAMP_LEVEL_KERNEL))
		select |= SELECT_NO_KERNEL;
	if (!(setup->branch_levels & PMUSAMP_LEVEL_USER))
		select |= SELECT_NO_USER;

	cpu->saved.branch_select = pmu_msr_swap(MSR_LBR_SELECT, select);
	cpu->saved.debug_control = swap_debug_control(DEBUGCTL_OURS);
}

static void lbr_disarm(struct pmu_cpu *cpu)
{
	swap_debug_control(cpu->saved.debug_control);
	pmu_msr_write(MSR_LBR_SELECT, cpu->saved.branch_select);
}

static __always_inline u64 flags_from_info(u64 info)
{
	/* By LBR_INFO's top three bits: mispredicted, in a transaction, abort. */
	static const u8 outcome[8] = {
		BRANCH_PREDICTED,
		BRANCH_PREDICTED | BRANCH_ABORTED,
		BRANCH_PREDICTED | BRANCH_IN_TX,
		BRANCH_PREDICTED | BRANCH_IN_TX | BRANCH_ABORTED,
		BRANCH_MISPREDICTED,
		BRANCH_MISPREDICTED | BRANCH_ABORTED,
		BRANCH_MISPREDICTED | BRANCH_IN_TX,
		BRANCH_MISPREDICTED | BRANCH_IN_TX | BRANCH_ABORTED,
	};

	return outcome[info >> 61] | (info & LBR_INFO_CYCLES) << BRANCH_CYCLES_SHIFT;
}

static unsigned int lbr_read(struct branch *branches, bool with_flags)
{
	unsigned int index = newest();
	struct branch *branch;

	for (branch = branches; branch < branches + DEPTH; branch++) {
		branch->from = pmu_msr_read(MSR_LBR_NHM_FROM + index);
		if (!branch->from)
			break;
		branch->to = pmu_msr_read(MSR_LBR_NHM_TO + index);
		branch->flags = with_flags ? flags_from_info(pmu_msr_read(MSR_LBR_INFO_0 + index)) :
					     0;
		index = (index - 1) % DEPTH;
	}
	return branch - branches;
}

static const struct pmu_branch_ops lbr_ops = {
	.arm = lbr_arm,
	.disarm = lbr_disarm,
	.read = lbr_read,
	.cut = lbr_cut,
};

void __init intel_lbr_probe(void)
{
	u64 unused;

	/* Before version 4, and so under KVM, an interrupt freezes the records in another way. */
	if (intel.core != INTEL_CORE_SKYLAKE || intel.version < 4 ||
	    FIELD_GET(CAPABILITY_FORMAT, intel.capabilities) != FORMAT_INFO ||
	    !pmu_msr_probe(MSR_LBR_TOS, &unused))
		return;

	pmu.branch = &lbr_ops;
	pmu.branch_depth = DEPTH;
}
