/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Register access without the kernel helpers' tracepoints, paravirtual calls and changing
 * names: these make no branch, which matters while branches are being recorded.
 */
#ifndef PMUSAMP_PMU_MSR_H
#define PMUSAMP_PMU_MSR_H

#include <linux/static_call.h>
#include <asm/apic.h>
#include <asm/msr.h>

static __always_inline u64 pmu_msr_read(u32 msr)
{
	return __rdmsr(msr);
}

/* EDX and EAX, for a register whose fields are cheaper to take apart before they are joined. */
struct pmu_halves {
	u64 high, low;
};

static __always_inline struct pmu_halves pmu_msr_read_halves(u32 msr)
{
	struct pmu_halves value;

	asm volatile("1: rdmsr\n2:\n" _ASM_EXTABLE_TYPE(1b, 2b, EX_TYPE_RDMSR)
		     : "=a"(value.low), "=d"(value.high)
		     : "c"(msr));
	return value;
}

static __always_inline void pmu_msr_write(u32 msr, u64 value)
{
	native_wrmsr(msr, (u32)value, (u32)(value >> 32));
}

/* Returns what the register held. */
static inline u64 pmu_msr_swap(u32 msr, u64 value)
{
	u64 old = pmu_msr_read(msr);

	pmu_msr_write(msr, value);
	return old;
}

/* For a register that is shared with the kernel. Returns what those bits held. */
static inline u64 pmu_msr_swap_bits(u32 msr, u64 mask, u64 bits)
{
	u64 old = pmu_msr_read(msr);

	pmu_msr_write(msr, (old & ~mask) | bits);
	return old & mask;
}

/* Reads 0 from a register that does not exist. */
static inline bool pmu_msr_probe(u32 msr, u64 *value)
{
	u32 low, high;

	if (rdmsr_safe(msr, &low, &high)) {
		*value = 0;
		return false;
	}
	*value = (u64)high << 32 | low;
	return true;
}

static __always_inline u64 pmu_rdpmc(u32 index)
{
	u64 low, high;

	asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index));
	return high << 32 | low;
}

/* apic_write() is a static call that modules cannot link to. */
DECLARE_STATIC_CALL(pmu_apic_write, *apic->write);

static __always_inline void pmu_unmask_interrupt(void)
{
	static_call(pmu_apic_write)(APIC_LVTPC, APIC_DM_NMI);
}

#endif
