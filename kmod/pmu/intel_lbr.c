// SPDX-License-Identifier: GPL-2.0
/*
 * Intel's last branch records. From Skylake to Tiger Lake they are a circle of 32 with a pointer
 * to the newest; Architectural LBR keeps the newest first, and tells each one's class.
 */
#include <linux/bitfield.h>
#include <asm/cpufeature.h>

#include "intel.h"

#define CAPABILITY_FORMAT  GENMASK_ULL(5, 0)
#define FORMAT_INFO	   5
#define FORMAT_INFO_NO_TSX 7

#define STACK_DEPTH	  32
#define SELECT_CALL_STACK BIT(9)

#define CPUID_ARCH_LBR 0x1c
#define CPUID_FILTERS  0x7 /* EBX: by level, by kind, and call-stack mode */
#define CPUID_INFO     0x7 /* ECX: mispredictions, cycles and types */

#define CONTROL_KERNEL BIT(1)
#define CONTROL_USER   BIT(2)

/* A call stack must not miss the calls and returns between an overflow and its interrupt. */
static u64 freeze_bit(const struct pmu_cpu *cpu)
{
	return cpu->setup->call_stack ? 0 : DEBUGCTLMSR_FREEZE_LBRS_ON_PMI;
}

/* Where the two kinds of records are. Constant in each caller, so that the loops are tight. */
struct layout {
	u32 from, to, info;
	bool architectural;
};

static const struct layout stack_layout = { MSR_LBR_NHM_FROM, MSR_LBR_NHM_TO, MSR_LBR_INFO_0,
					    false };
static const struct layout arch_layout = { MSR_ARCH_LBR_FROM_0, MSR_ARCH_LBR_TO_0,
					   MSR_ARCH_LBR_INFO_0, true };

static __always_inline u32 newest(const struct layout *layout)
{
	return layout->architectural ? 0 : pmu_msr_read(MSR_LBR_TOS) % STACK_DEPTH;
}

static __always_inline u32 older(const struct layout *layout, u32 index)
{
	return layout->architectural ? index + 1 : (index - 1) % STACK_DEPTH;
}

/* By LBR_INFO's top byte: the branch's flags, with all of BRANCH_CYCLES if they were counted. */
static u32 flags_by_top_byte[256] __ro_after_init;

static void __init tabulate_flags(const struct layout *layout)
{
	/* Higher types are all the far branches. */
	static const u8 classes[16] = { BRANCH_COND,	 BRANCH_IND_JUMP, BRANCH_JUMP,
					BRANCH_IND_CALL, BRANCH_CALL,	  BRANCH_RETURN };
	unsigned int top;

	for (top = 0; top < ARRAY_SIZE(flags_by_top_byte); top++) {
		u64 info = (u64)top << 56;
		u32 flags = info & LBR_INFO_MISPRED ? BRANCH_MISPREDICTED : BRANCH_PREDICTED;

		if (info & LBR_INFO_IN_TX)
			flags |= BRANCH_IN_TX;
		if (info & LBR_INFO_ABORT)
			flags |= BRANCH_ABORTED;
		if (!layout->architectural || (info & LBR_INFO_CYC_CNT_VALID))
			flags |= BRANCH_CYCLES;
		if (layout->architectural)
			flags |= classes[FIELD_GET(LBR_INFO_BR_TYPE, info)] << BRANCH_TYPE_SHIFT;
		flags_by_top_byte[top] = flags;
	}
}

static __always_inline u64 read_flags(u32 msr)
{
	struct pmu_halves info = pmu_msr_read_halves(msr);

	return flags_by_top_byte[info.high >> 24] &
	       (info.low << BRANCH_CYCLES_SHIFT | ~BRANCH_CYCLES);
}

struct reading {
	struct branch *next;
	u32 index;
	u64 addresses, flags;
};

/* Returns false at the cut. */
static __always_inline bool read_one(const struct layout *layout, struct reading *at, u64 flags)
{
	u64 from = pmu_msr_read(layout->from + at->index);
	struct branch *branch = at->next;

	/* One test for the cut and for a kernel address. */
	if (unlikely((s64)from <= 0)) {
		if (!from)
			return false;
		at->addresses |= from;
	}
	branch->from = from;
	branch->to = pmu_msr_read(layout->to + at->index);
	at->addresses |= branch->to;
	branch->flags = flags ? read_flags(layout->info + at->index) & flags : 0;
	at->flags |= branch->flags;

	at->next++;
	at->index = older(layout, at->index);
	return true;
}

static __always_inline struct pmu_branches read_records(const struct layout *layout,
							struct branch *branches, u64 flags)
{
	struct reading at = { .next = branches, .index = newest(layout) };
	struct branch *end = branches + pmu.branch_depth;

	/* Every depth is a multiple of 8, so the end need not be looked for each time. */
	while (at.next < end)
		if (!read_one(layout, &at, flags) || !read_one(layout, &at, flags) ||
		    !read_one(layout, &at, flags) || !read_one(layout, &at, flags))
			break;
	return pmu_branches_found(at.next - branches, at.flags, at.addresses);
}

/*
 * No branch comes from address 0, so that marks the cut. Should an interrupt come between two
 * accesses, the mark still lands on a branch from before this returns.
 */
static __always_inline void cut_records(const struct layout *layout)
{
	pmu_msr_write(layout->from + newest(layout), 0);
}

/* A return clears its call's entry, so all beyond the first empty one are empty. */
static __always_inline void write_records(const struct layout *layout, const struct branch *calls,
					  unsigned int count)
{
	u32 index = newest(layout);
	unsigned int i;

	for (i = 0; i < count; i++, index = older(layout, index)) {
		pmu_msr_write(layout->from + index, calls[i].from);
		pmu_msr_write(layout->to + index, calls[i].to);
	}
	for (; i < pmu.branch_depth && pmu_msr_read(layout->from + index); i++) {
		pmu_msr_write(layout->from + index, 0);
		index = older(layout, index);
	}
}

static void clear_records(const struct layout *layout)
{
	unsigned int i;

	for (i = 0; i < pmu.branch_depth; i++)
		pmu_msr_write(layout->from + i, 0);
}

#define STACK_DEBUG_BITS (DEBUGCTLMSR_LBR | DEBUGCTLMSR_FREEZE_LBRS_ON_PMI)

static void stack_arm(struct pmu_cpu *cpu)
{
	u64 select = pmu_branch_suppressions(cpu->setup);

	if (cpu->setup->call_stack)
		select |= SELECT_CALL_STACK;
	cpu->saved.branch_select = pmu_msr_swap(MSR_LBR_SELECT, select);
	clear_records(&stack_layout);
	cpu->saved.debug_control = pmu_msr_swap_bits(MSR_IA32_DEBUGCTLMSR, STACK_DEBUG_BITS,
						     DEBUGCTLMSR_LBR | freeze_bit(cpu));
}

static void stack_disarm(struct pmu_cpu *cpu)
{
	pmu_msr_swap_bits(MSR_IA32_DEBUGCTLMSR, STACK_DEBUG_BITS, cpu->saved.debug_control);
	pmu_msr_write(MSR_LBR_SELECT, cpu->saved.branch_select);
}

static struct pmu_branches stack_read(struct branch *branches, u64 flags)
{
	return flags ? read_records(&stack_layout, branches, flags) :
		       read_records(&stack_layout, branches, 0);
}

static void stack_cut(void)
{
	cut_records(&stack_layout);
}

static void set_if_clear(u32 msr, u64 bit)
{
	u64 value = pmu_msr_read(msr);

	if (!(value & bit))
		pmu_msr_write(msr, value | bit);
}

static void stack_revive(void)
{
	set_if_clear(MSR_IA32_DEBUGCTLMSR, DEBUGCTLMSR_LBR);
}

static void stack_write(const struct branch *calls, unsigned int count)
{
	write_records(&stack_layout, calls, count);
}

static const struct pmu_branch_ops stack_ops = {
	.arm = stack_arm,
	.disarm = stack_disarm,
	.read = stack_read,
	.cut = stack_cut,
	.revive = stack_revive,
	.write = stack_write,
};

static u64 arch_control(const struct pmu_setup *setup)
{
	/* In the order of LBR_CTL, whose bits enable. */
	static const u8 kinds[] = { BRANCH_KIND_COND, BRANCH_KIND_JUMP,	    BRANCH_KIND_IND_JUMP,
				    BRANCH_KIND_CALL, BRANCH_KIND_IND_CALL, BRANCH_KIND_RETURN,
				    BRANCH_KIND_FAR };
	u64 control = ARCH_LBR_CTL_LBREN;
	unsigned int i;

	if (setup->branch_levels & PMUSAMP_LEVEL_KERNEL)
		control |= CONTROL_KERNEL;
	if (setup->branch_levels & PMUSAMP_LEVEL_USER)
		control |= CONTROL_USER;
	if (setup->call_stack)
		control |= ARCH_LBR_CTL_STACK;
	for (i = 0; i < ARRAY_SIZE(kinds); i++)
		if (setup->branch_kinds & kinds[i])
			control |= BIT_ULL(ARCH_LBR_CTL_FILTER_OFFSET + i);
	return control;
}

static void arch_arm(struct pmu_cpu *cpu)
{
	cpu->saved.debug_control = pmu_msr_swap_bits(
		MSR_IA32_DEBUGCTLMSR, DEBUGCTLMSR_FREEZE_LBRS_ON_PMI, freeze_bit(cpu));
	/* Setting the depth clears the records. perf sets the greatest too, whenever it starts. */
	pmu_msr_write(MSR_ARCH_LBR_DEPTH, pmu.branch_depth);
	cpu->saved.branch_enable = pmu_msr_swap(MSR_ARCH_LBR_CTL, arch_control(cpu->setup));
}

static void arch_disarm(struct pmu_cpu *cpu)
{
	pmu_msr_write(MSR_ARCH_LBR_CTL, cpu->saved.branch_enable);
	pmu_msr_swap_bits(MSR_IA32_DEBUGCTLMSR, DEBUGCTLMSR_FREEZE_LBRS_ON_PMI,
			  cpu->saved.debug_control);
}

static struct pmu_branches arch_read(struct branch *branches, u64 flags)
{
	return flags ? read_records(&arch_layout, branches, flags) :
		       read_records(&arch_layout, branches, 0);
}

static void arch_cut(void)
{
	cut_records(&arch_layout);
}

static void arch_revive(void)
{
	set_if_clear(MSR_ARCH_LBR_CTL, ARCH_LBR_CTL_LBREN);
}

static void arch_write(const struct branch *calls, unsigned int count)
{
	write_records(&arch_layout, calls, count);
}

static const struct pmu_branch_ops arch_ops = {
	.arm = arch_arm,
	.disarm = arch_disarm,
	.read = arch_read,
	.cut = arch_cut,
	.revive = arch_revive,
	.write = arch_write,
};

static void __init probe_architectural(void)
{
	unsigned int depths, filters, info, unused;
	u64 control;

	cpuid_count(CPUID_ARCH_LBR, 0, &depths, &filters, &info, &unused);
	if ((filters & CPUID_FILTERS) != CPUID_FILTERS || (info & CPUID_INFO) != CPUID_INFO ||
	    !pmu_msr_probe(MSR_ARCH_LBR_CTL, &control))
		return;

	/* Bit n offers 8(n + 1) entries. */
	pmu.branch_depth = 8 * fls(depths & GENMASK(PMU_MAX_BRANCHES / 8 - 1, 0));
	if (!pmu.branch_depth)
		return;
	pmu.branch = &arch_ops;
	tabulate_flags(&arch_layout);
}

void __init intel_lbr_probe(void)
{
	u64 format = FIELD_GET(CAPABILITY_FORMAT, intel.capabilities), top;

	/* Before version 4, and so under KVM, an interrupt freezes the records in another way. */
	if (intel.version < 4)
		return;

	if (boot_cpu_has(X86_FEATURE_ARCH_LBR)) {
		probe_architectural();
	} else if (intel.core->has_lbr_stack &&
		   (format == FORMAT_INFO || format == FORMAT_INFO_NO_TSX) &&
		   pmu_msr_probe(MSR_LBR_TOS, &top)) {
		pmu.branch = &stack_ops;
		pmu.branch_depth = STACK_DEPTH;
		tabulate_flags(&stack_layout);
	}
}
