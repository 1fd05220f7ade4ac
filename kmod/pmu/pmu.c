// SPDX-License-Identifier: GPL-2.0
/* What all back ends share: the claim on the PMU, and giving each event a counter. */
#include <linux/bitops.h>
#include <linux/cache.h>
#include <asm/cpufeature.h>
#include <asm/nmi.h>

#include "intel.h"
#include "msr.h"
#include "pmu.h"

struct pmu_hardware pmu __ro_after_init;

void __init pmu_probe(void)
{
	if (!boot_cpu_has(X86_FEATURE_APIC))
		pmu.missing = "the local APIC, which delivers counter overflows, is disabled";
	else if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL)
		pmu.missing = intel_probe();
	else
		pmu.missing = "only Intel's performance counters are supported";

	if (!pmu.missing)
		pmu.features |= PMUSAMP_F_COUNTERS;
	if (pmu.branch)
		pmu.features |= PMUSAMP_F_BRANCHES;
	if (pmu.precise)
		pmu.features |= PMUSAMP_F_PRECISE;
}

static void release_counters(unsigned int count)
{
	while (count--) {
		release_perfctr_nmi(pmu.value_msr + count);
		release_evntsel_nmi(pmu.selector_msr + count);
	}
}

/* perf takes every counter or none, so it cannot touch the fixed counters, LBR or DS either. */
int pmu_claim(void)
{
	unsigned int i;

	for (i = 0; i < pmu.nr_general; i++) {
		if (!reserve_evntsel_nmi(pmu.selector_msr + i))
			goto err_selector;
		if (!reserve_perfctr_nmi(pmu.value_msr + i))
			goto err_counter;
	}
	return 0;

err_counter:
	release_evntsel_nmi(pmu.selector_msr + i);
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
		err = pmu.ops.encode(cpu->counters[i], refusal);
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

void pmu_load(const struct pmu_counter *counter, u64 events)
{
	pmu_msr_write(counter->value_msr, -events & pmu.value_mask);
}

u64 pmu_overshoot(const struct pmu_counter *counter)
{
	return pmu_rdpmc(counter->rdpmc_index) & pmu.value_mask;
}
