// SPDX-License-Identifier: GPL-2.0
/* AMD's LbrExtV2: pairs of registers, newest first. */
#include <asm/cpufeature.h>

#include "backend.h"

#define CPUID_LBR_FREEZE BIT(2)

#define ADDRESS_SIGN_BIT  57
#define FROM_MISPREDICTED BIT_ULL(63)
#define TO_DISCARD	  BIT_ULL(61) /* an erratum's mark */
#define TO_RETIRED	  BIT_ULL(63) /* clear for a branch down a wrong path */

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

static unsigned int lbr_read(struct branch *branches, u64 flags)
{
	u32 msr, end = MSR_AMD_SAMP_BR_FROM + 2 * pmu.branch_depth;
	struct branch *branch = branches;

	for (msr = MSR_AMD_SAMP_BR_FROM; msr < end; msr += 2) {
		u64 from = pmu_msr_read(msr), to;

		if (!from)
			break;
		to = pmu_msr_read(msr + 1);
		if ((to & (TO_RETIRED | TO_DISCARD)) != TO_RETIRED)
			continue;

		branch->from = sign_extend64(from, ADDRESS_SIGN_BIT);
		branch->to = sign_extend64(to, ADDRESS_SIGN_BIT);
		branch->flags = flags &
				(from & FROM_MISPREDICTED ? BRANCH_MISPREDICTED : BRANCH_PREDICTED);
		branch++;
	}
	return branch - branches;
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
