// SPDX-License-Identifier: GPL-2.0
/* AMD's LbrExtV2: pairs of registers, newest first. */
#include <asm/cpufeature.h>

#include "backend.h"

#define CPUID_LBR_FREEZE BIT(2)

#define ADDRESS_SIGN_BIT 57

/* In the registers' high halves. */
#define FROM_MISPREDICTED BIT(31)
#define TO_DISCARD	  BIT(29) /* an erratum's mark */
#define TO_RETIRED	  BIT(31) /* clear for a branch down a wrong path */

static void lbr_arm(struct pmu_cpu *cpu)
{
	cpu->saved.branch_select = pmu_msr_swap(MSR_AMD64_LBR_SELECT,
						pmu_branch_suppressions(cpu->setup));
	cpu->saved.debug_control = pmu_msr_swap_bits(MSR_IA32_DEBUGCTLMSR,
						     DEBUGCTLMSR_FREEZE_LBRS_ON_PMI,
						     DEBUGCTLMSR_FREEZE_LBRS_ON_PMI);
	cpu->saved.branch_enable = pmu_msr_swap_bits(MSR_AMD_DBG_EXTN_CFG, DBG_EXTN_CFG_LBRV2EN,
						     DBG_EXTN_CFG_LBRV2EN);
}

static void lbr_disarm(struct pmu_cpu *cpu)
{
	pmu_msr_swap_bits(MSR_AMD_DBG_EXTN_CFG, DBG_EXTN_CFG_LBRV2EN, cpu->saved.branch_enable);
	pmu_msr_swap_bits(MSR_IA32_DEBUGCTLMSR, DEBUGCTLMSR_FREEZE_LBRS_ON_PMI,
			  cpu->saved.debug_control);
	pmu_msr_write(MSR_AMD64_LBR_SELECT, cpu->saved.branch_select);
}

static __always_inline u64 address_in(struct pmu_halves record)
{
	return (s64)(record.high << (95 - ADDRESS_SIGN_BIT)) >> (63 - ADDRESS_SIGN_BIT) |
	       record.low;
}

static struct pmu_branches lbr_read(struct branch *branches, u64 flags)
{
	u64 mispredicted = flags & BRANCH_MISPREDICTED, predicted = flags & BRANCH_PREDICTED;
	u32 msr = MSR_AMD_SAMP_BR_FROM, end = msr + 2 * pmu.branch_depth;
	struct branch *branch = branches;
	u64 addresses = 0;

	while (msr < end) {
		struct pmu_halves record = pmu_msr_read_halves(msr++);

		branch->flags = record.high & FROM_MISPREDICTED ? mispredicted : predicted;
		branch->from = address_in(record);
		if (unlikely((s64)branch->from <= 0)) {
			if (!branch->from)
				break;
			addresses |= branch->from;
		}

		record = pmu_msr_read_halves(msr++);
		if (unlikely(((u32)record.high ^ TO_RETIRED) & (TO_RETIRED | TO_DISCARD)))
			continue;
		branch->to = address_in(record);
		addresses |= branch->to;
		branch++;
	}
	return pmu_branches_found(branch - branches, mispredicted | predicted, addresses);
}

/* No branch comes from address 0, so that marks the cut. */
static void lbr_cut(void)
{
	pmu_msr_write(MSR_AMD_SAMP_BR_FROM, 0);
}

static const struct pmu_branch_ops lbr_ops = {
	.arm = lbr_arm,
	.disarm = lbr_disarm,
	.read = lbr_read,
	.cut = lbr_cut,
};

void __init amd_lbr_probe(void)
{
	union cpuid_0x80000022_ebx ebx = { .full = cpuid_ebx(EXT_PERFMON_DEBUG_FEATURES) };

	/* Unless an overflow freezes them, the way into the NMI overwrites them all. */
	if (!boot_cpu_has(X86_FEATURE_AMD_LBR_V2) || !ebx.split.lbr_v2_stack_sz ||
	    !(cpuid_eax(EXT_PERFMON_DEBUG_FEATURES) & CPUID_LBR_FREEZE))
		return;

	pmu.branch = &lbr_ops;
	pmu.branch_depth = min_t(u32, ebx.split.lbr_v2_stack_sz, PMU_MAX_BRANCHES);
	pmu.fuses_branches = true;
}
