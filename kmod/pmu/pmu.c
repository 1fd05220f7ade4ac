// SPDX-License-Identifier: GPL-2.0
/* What all back ends share: the claim on the PMU, and giving each event a counter. */
#include <linux/bitops.h>
#include <linux/cache.h>
#include <asm/cpufeature.h>
#include <asm/nmi.h>

#include "backend.h"

#define CPUID_CORE_TYPE 0x1a
#define CORE_TYPE_ATOM	0x20

struct pmu_hardware pmu __ro_after_init;

DEFINE_STATIC_CALL_NULL(pmu_pause, *pmu.ops.pause);
DEFINE_STATIC_CALL_NULL(pmu_resume, *pmu.ops.resume);
DEFINE_STATIC_CALL_NULL(pmu_apic_write, *apic->write);

void __init pmu_probe(void)
{
	if (!boot_cpu_has(X86_FEATURE_APIC))
		pmu.missing = "the local APIC, which delivers counter overflows, is disabled";
	else if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		pmu.missing = intel_probe();
	else if (boot_cpu_data.x86_vendor == X86_VENDOR_AMD)
		pmu.missing = amd_probe();
	else
		pmu.missing = "only Intel's and AMD's performance counters are supported";

	if (pmu.missing)
		return;

	static_call_update(pmu_pause, pmu.ops.pause);
	static_call_update(pmu_resume, pmu.ops.resume);
	static_call_update(pmu_apic_write, apic->write);

	pmu.features |= PMUSAMP_F_COUNTERS;
	if (pmu.branch)
		pmu.features |= PMUSAMP_F_BRANCHES;
	if (pmu.branch && pmu.branch->write)
		pmu.features |= PMUSAMP_F_CALL_STACK;
	if (pmu.precise)
		pmu.features |= PMUSAMP_F_PRECISE;
}

u8 pmu_this_core(void)
{
	if ((pmu.features & PMUSAMP_F_HYBRID) && cpuid_eax(CPUID_CORE_TYPE) >> 24 == CORE_TYPE_ATOM)
		return PMUSAMP_CORE_EFFICIENCY;
	return PMUSAMP_CORE_PERFORMANCE;
}

static void release_counters(unsigned int count)
{
	while (count--) {
		release_perfctr_nmi(pmu.value_msr + count * pmu.msr_stride);
		release_evntsel_nmi(pmu_selector_msr(count));
	}
}

/* perf takes every counter or none, so it cannot touch the fixed counters, LBR or DS either. */
int pmu_claim(void)
{
	unsigned int i;

	for (i = 0; i < pmu.nr_general; i++) {
		if (!reserve_evntsel_nmi(pmu_selector_msr(i)))
			goto err_selector;
		if (!reserve_perfctr_nmi(pmu.value_msr + i * pmu.msr_stride))
			goto err_counter;
	}
	return 0;

err_counter:
	release_evntsel_nmi(pmu_selector_msr(i));
err_selector:
	release_counters(i);
	return -EBUSY;
}

void pmu_release(void)
{
	release_counters(pmu.nr_general);
}

/*
 * The pickiest events choose first, and take the highest slot: fixed counters suit fewer events
 * than general ones, and high general ones fewer than low ones.
 */
static int assign_slots(struct pmu_cpu *cpu, unsigned int *culprit)
{
	unsigned int choices, i;

	for (choices = 0; choices <= BITS_PER_TYPE(u64); choices++) {
		for (i = 0; i < cpu->nr_counters; i++) {
			struct pmu_counter *counter = cpu->counters[i];
			u64 free = counter->allowed_slots & ~(cpu->slots | cpu->foreign_slots);

			if (hweight64(counter->allowed_slots) != choices)
				continue;
			if (!free) {
				*culprit = i;
				return -ENOSPC;
			}
			counter->slot = __fls(free);
			counter->slot_bit = BIT_ULL(counter->slot);
			cpu->by_slot[counter->slot] = counter;
			cpu->slots |= counter->slot_bit;
			if (counter->event->precise)
				cpu->precise_slots |= counter->slot_bit;
		}
	}
	return 0;
}

int pmu_arm(struct pmu_cpu *cpu, unsigned int *culprit, struct refusal *refusal)
{
	unsigned int i;
	int err;

	for (i = 0; i < cpu->nr_counters; i++) {
		err = pmu.ops.encode(cpu, cpu->counters[i], refusal);
		if (err) {
			*culprit = i;
			return err;
		}
		if (cpu->counters[i]->event->levels & PMUSAMP_LEVEL_KERNEL)
			cpu->counts_kernel = true;
	}

	cpu->slots = 0;
	cpu->precise_slots = 0;
	cpu->foreign_slots = pmu.ops.find_foreign_slots();
	err = assign_slots(cpu, culprit);
	if (err)
		return refuse(refusal, err, "no counter that can count this event is left");

	pmu.ops.arm(cpu);
	if (cpu->precise_slots)
		pmu.precise->arm(cpu);
	if (cpu->setup->branch_kinds)
		pmu.branch->arm(cpu);
	cpu->saved.lvtpc = apic->read(APIC_LVTPC);
	pmu_unmask_interrupt();
	return 0;
}

void pmu_disarm(struct pmu_cpu *cpu)
{
	if (cpu->setup->branch_kinds)
		pmu.branch->disarm(cpu);
	if (cpu->precise_slots)
		pmu.precise->disarm(cpu);
	pmu.ops.disarm(cpu);
	apic->write(APIC_LVTPC, cpu->saved.lvtpc);
}

u64 pmu_poll(struct pmu_cpu *cpu)
{
	u64 slots = 0;
	unsigned int i;

	for (i = 0; i < cpu->nr_counters; i++) {
		struct pmu_counter *counter = cpu->counters[i];

		counter->polled = pmu_read(counter);
		if (pmu_is_wrapped(counter->polled))
			slots |= counter->slot_bit;
	}
	return slots;
}

u64 pmu_selector(const struct pmu_cpu *cpu, const struct pmu_event *event, u64 config)
{
	u64 selector = config | ARCH_PERFMON_EVENTSEL_ENABLE;

	/* A precise counter interrupts through its buffer. */
	if (!event->precise && !cpu->setup->only_counts)
		selector |= ARCH_PERFMON_EVENTSEL_INT;
	if (event->levels & PMUSAMP_LEVEL_USER)
		selector |= ARCH_PERFMON_EVENTSEL_USR;
	if (event->levels & PMUSAMP_LEVEL_KERNEL)
		selector |= ARCH_PERFMON_EVENTSEL_OS;
	return selector;
}

u64 pmu_find_foreign_general(void)
{
	u64 slots = 0;
	unsigned int i;

	for (i = 0; i < pmu.nr_general; i++)
		if (pmu_msr_read(pmu_selector_msr(i)) & ARCH_PERFMON_EVENTSEL_ENABLE)
			slots |= BIT_ULL(i);
	return slots;
}

void pmu_arm_general(struct pmu_counter *counter, u32 first_value_msr, u64 selector)
{
	counter->value_msr = first_value_msr + counter->slot * pmu.msr_stride;
	counter->rdpmc_index = counter->slot;
	counter->saved_value = pmu_read(counter);
	counter->saved_selector = pmu_msr_swap(pmu_selector_msr(counter->slot), selector);
}

void pmu_restore_counters(const struct pmu_cpu *cpu)
{
	unsigned int i;

	for (i = 0; i < cpu->nr_counters; i++) {
		const struct pmu_counter *counter = cpu->counters[i];

		if (counter->slot < PMU_FIRST_FIXED)
			pmu_msr_write(pmu_selector_msr(counter->slot), counter->saved_selector);
		pmu_msr_write(counter->value_msr, counter->saved_value);
	}
}
