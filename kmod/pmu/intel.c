// SPDX-License-Identifier: GPL-2.0
/* Intel's architectural counters, versions 2 to 5. */
#include <linux/cache.h>
#include <asm/cpufeature.h>

#include "intel.h"

#define MAX_GENERAL 8

/* With less, Haswell and Broadwell can interrupt without end (errata HSW11 and BDM11). */
#define HASWELL_MIN_PERIOD 128

#define CAPABILITY_FULL_WIDTH BIT_ULL(13)
#define RDPMC_FIXED	      BIT(30)

/* A fixed counter's field in the control register. */
#define FIXED_BITS	4
#define FIXED_KERNEL	0x1ULL
#define FIXED_USER	0x2ULL
#define FIXED_INTERRUPT 0x8ULL
#define FIXED_ADAPTIVE	BIT_ULL(32)
#define FIXED_FIELD	(0xfULL | FIXED_ADAPTIVE)

#define STATUS_FROZEN (GLOBAL_STATUS_LBRS_FROZEN | GLOBAL_STATUS_COUNTERS_FROZEN)

static_assert(PMU_PRECISE_PENDING == GLOBAL_STATUS_BUFFER_OVF);

struct intel_pmu intel __ro_after_init;

static u64 intel_find_foreign_slots(void)
{
	u64 fixed_control = pmu_msr_read(MSR_CORE_PERF_FIXED_CTR_CTRL);
	u64 slots = pmu_find_foreign_general();
	unsigned int i;

	for (i = 0; i < pmu.nr_fixed; i++)
		if (fixed_control >> (i * FIXED_BITS) & (FIXED_KERNEL | FIXED_USER))
			slots |= BIT_ULL(PMU_FIRST_FIXED + i);
	return slots;
}

static void arm_fixed(struct pmu_counter *counter, u64 *control)
{
	unsigned int index = counter->slot - PMU_FIRST_FIXED;
	u64 field = 0;

	if (counter->selector & ARCH_PERFMON_EVENTSEL_OS)
		field |= FIXED_KERNEL;
	if (counter->selector & ARCH_PERFMON_EVENTSEL_USR)
		field |= FIXED_USER;
	if (counter->selector & ARCH_PERFMON_EVENTSEL_INT)
		field |= FIXED_INTERRUPT;
	if (counter->selector & ICL_EVENTSEL_ADAPTIVE)
		field |= FIXED_ADAPTIVE;

	counter->value_msr = MSR_CORE_PERF_FIXED_CTR0 + index;
	counter->rdpmc_index = RDPMC_FIXED | index;
	counter->saved_value = pmu_read(counter);
	*control &= ~(FIXED_FIELD << (index * FIXED_BITS));
	*control |= field << (index * FIXED_BITS);
}

/* The status bits that are ours to clear. */
static u64 owned_status(const struct pmu_cpu *cpu)
{
	return cpu->slots | cpu->watched_status | (intel.version >= 4 ? STATUS_FROZEN : 0);
}

static void intel_run(struct pmu_cpu *cpu, u64 slots)
{
	pmu_msr_write(MSR_CORE_PERF_GLOBAL_CTRL, slots | cpu->foreign_slots);
}

static void intel_arm(struct pmu_cpu *cpu)
{
	u64 fixed_control = pmu_msr_read(MSR_CORE_PERF_FIXED_CTR_CTRL);
	u32 first_value_msr = intel.capabilities & CAPABILITY_FULL_WIDTH ? MSR_IA32_PMC0 :
									   MSR_IA32_PERFCTR0;
	unsigned int i;

	cpu->unmasks_early = intel_core_of(cpu)->is_atom;
	cpu->saved.fixed_control = fixed_control;
	cpu->saved.global_control = pmu_msr_read(MSR_CORE_PERF_GLOBAL_CTRL);
	intel_run(cpu, 0);

	for (i = 0; i < cpu->nr_counters; i++) {
		struct pmu_counter *counter = cpu->counters[i];

		if (counter->slot < PMU_FIRST_FIXED)
			pmu_arm_general(counter, first_value_msr, counter->selector);
		else
			arm_fixed(counter, &fixed_control);
	}
	pmu_msr_write(MSR_CORE_PERF_FIXED_CTR_CTRL, fixed_control);

	/* A precise counter's own status bit only says that a record is about to be written. */
	cpu->watched_status = cpu->slots & ~cpu->precise_slots;
	if (cpu->precise_slots)
		cpu->watched_status |= GLOBAL_STATUS_BUFFER_OVF;
	pmu_msr_write(MSR_CORE_PERF_GLOBAL_OVF_CTRL, owned_status(cpu));
}

static void intel_disarm(struct pmu_cpu *cpu)
{
	pmu_restore_counters(cpu);
	pmu_msr_write(MSR_CORE_PERF_FIXED_CTR_CTRL, cpu->saved.fixed_control);
	pmu_msr_write(MSR_CORE_PERF_GLOBAL_OVF_CTRL, owned_status(cpu));
	pmu_msr_write(MSR_CORE_PERF_GLOBAL_CTRL, cpu->saved.global_control);
}

static u64 intel_pause(struct pmu_cpu *cpu)
{
	u64 status;

	intel_run(cpu, 0);
	status = pmu_msr_read(MSR_CORE_PERF_GLOBAL_STATUS);
	cpu->ack = status & (cpu->watched_status | STATUS_FROZEN);
	return status & cpu->watched_status;
}

static bool intel_resume(struct pmu_cpu *cpu, u64 slots)
{
	/* This also thaws the branch records. */
	pmu_msr_write(MSR_CORE_PERF_GLOBAL_OVF_CTRL, cpu->ack);

	/* In perf's order: on each kind of core, the other one gives spurious NMIs. */
	if (unlikely(cpu->unmasks_early)) {
		pmu_unmask_interrupt();
		intel_run(cpu, slots);
		return false;
	}
	intel_run(cpu, slots);
	pmu_unmask_interrupt();

	/* A counter that counts this very code may have overflowed before the unmasking. */
	return cpu->counts_kernel &&
	       (pmu_msr_read(MSR_CORE_PERF_GLOBAL_STATUS) & cpu->watched_status);
}

static const struct pmu_ops intel_ops __initconst = {
	.encode = intel_encode,
	.find_foreign_slots = intel_find_foreign_slots,
	.arm = intel_arm,
	.disarm = intel_disarm,
	.run = intel_run,
	.pause = intel_pause,
	.resume = intel_resume,
};

static void __init probe_tsx(void)
{
	u64 capabilities = 0;

	if (boot_cpu_has(X86_FEATURE_ARCH_CAPABILITIES))
		pmu_msr_probe(MSR_IA32_ARCH_CAPABILITIES, &capabilities);

	if (boot_cpu_has(X86_FEATURE_RTM))
		pmu.features |= PMUSAMP_F_TSX;
	else if (capabilities & ARCH_CAP_TSX_CTRL_MSR)
		pmu.features |= PMUSAMP_F_TSX_DISABLED;

	/* On these, the fourth counter is right only if every transaction is made to abort. */
	if (boot_cpu_has(X86_FEATURE_TSX_FORCE_ABORT) &&
	    !boot_cpu_has(X86_FEATURE_RTM_ALWAYS_ABORT))
		intel.slots &= ~BIT_ULL(3);
}

const char *__init intel_probe(void)
{
	union cpuid10_eax eax = {};
	union cpuid10_edx edx = {};
	unsigned int missing_events = 0, unused;

	if (boot_cpu_data.cpuid_level >= 0xa)
		cpuid(0xa, &eax.full, &missing_events, &unused, &edx.full);

	intel.version = eax.split.version_id;
	if (!intel.version || !eax.split.num_counters)
		return "this CPU has no performance counters (a hypervisor often hides them)";
	if (intel.version < 2 || !edx.split.num_counters_fixed)
		return "perfmon version 1, which has no fixed counters, is not supported";
	if (intel.version > 5)
		return "perfmon version 6 and later are not supported: perf could not be kept off the counters";

	/* A hybrid CPU reports the counters that both kinds of core have, and we use only those. */
	if (boot_cpu_has(X86_FEATURE_HYBRID_CPU))
		pmu.features |= PMUSAMP_F_HYBRID;
	if (boot_cpu_has(X86_FEATURE_PDCM))
		pmu_msr_probe(MSR_IA32_PERF_CAPABILITIES, &intel.capabilities);

	pmu.ops = intel_ops;
	pmu.nr_general = min_t(u32, eax.split.num_counters, MAX_GENERAL);
	pmu.nr_fixed = min_t(u32, edx.split.num_counters_fixed, PMU_MAX_FIXED);
	pmu.selector_msr = MSR_ARCH_PERFMON_EVENTSEL0;
	pmu.value_msr = MSR_ARCH_PERFMON_PERFCTR0;
	pmu.msr_stride = 1;
	pmu.value_mask = BIT_ULL(min_t(u32, eax.split.bit_width, edx.split.bit_width_fixed)) - 1;
	/* Without full-width writes, a counter is loaded with 32 bits and their sign. */
	pmu.max_period = intel.capabilities & CAPABILITY_FULL_WIDTH ? pmu.value_mask / 2 : S32_MAX;

	intel_identify_cores();
	if (!intel.core)
		return "Nehalem and Westmere are not supported: their counters need an erratum's workaround";
	if (intel.version == 3)
		pmu.min_period = HASWELL_MIN_PERIOD;
	intel.slots = (BIT_ULL(pmu.nr_general) - 1) | (BIT_ULL(pmu.nr_fixed) - 1)
							      << PMU_FIRST_FIXED;
	intel.architectural_events = ~missing_events &
				     (BIT(min_t(u32, eax.split.mask_length, 31)) - 1);
	pmu.name = intel.core->name;

	probe_tsx();
	intel_lbr_probe();
	intel_pebs_probe();
	return NULL;
}
