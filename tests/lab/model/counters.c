// SPDX-License-Identifier: GPL-2.0
/* Counting, overflow and the performance monitoring interrupt. */
#include "lab.h"
#include "hw/i386/apic_internal.h"
#include "hw/i386/apic-msidef.h"
#include "hw/pci/msi.h"
#include "qemu/main-loop.h"

#define MIN_SKID	    4
#define SKID_BITS	    3
#define LVT_MODE_AND_VECTOR 0x7ff

static const struct lab_event_code *find_code(const struct lab_model *model, uint32_t code)
{
	for (size_t i = 0; i < ARRAY_SIZE(model->event_codes) && model->event_codes[i]; i++)
		for (const struct lab_event_code *at = model->event_codes[i]; at->events; at++)
			if (at->code == code)
				return at;
	return NULL;
}

/* What a general counter counts when its selector holds this event code. */
uint64_t lab_selected_events(const struct lab_cpu *cpu, unsigned int index, uint32_t code)
{
	uint64_t select = cpu->pmu.counters[index].select;
	unsigned int threshold = extract64(select, 24, 8);
	const struct lab_event_code *known = find_code(cpu->model, code);

	if (!known || (known->only_on && !(known->only_on & BIT(index))))
		return 0;
	/* No event happens twice in a cycle. */
	if (threshold > 1)
		return select & SELECT_INVERT ? EV_CYCLE : 0;
	return threshold && (select & SELECT_INVERT) ? 0 : known->events;
}

/* Call after any change to a control register. */
void lab_configure(struct lab_cpu *cpu)
{
	cpu->model->vendor->configure(cpu);
	if (cpu->model->lbr)
		cpu->pmu.lbr_filter = cpu->model->lbr->filter(cpu);
}

void lab_clear_status(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value)
{
	cpu->pmu.status &= ~value;
}

void lab_set_status(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value)
{
	cpu->pmu.status |= value;
}

/* Varies, so that samples of a loop don't all land on one instruction, but repeats across runs. */
static unsigned int next_skid(struct lab_cpu *cpu)
{
	cpu->skid_seed = cpu->skid_seed * 1664525 + 1013904223;
	return MIN_SKID + cpu->model->extra_skid + (cpu->skid_seed >> (32 - SKID_BITS));
}

void lab_request_pmi(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;

	lab_lbr_freeze(cpu);
	if (pmu->debugctl & DEBUGCTL_FREEZE_COUNTERS) {
		if (cpu->model->version >= 4)
			pmu->status |= STATUS_COUNTERS_FROZEN;
		else
			pmu->global_ctrl = 0;
		lab_configure(cpu);
	}
	if (!pmu->pmi_pending && !cpu->model->never_interrupts) {
		pmu->pmi_pending = true;
		pmu->pmi_time = cpu->now + next_skid(cpu);
	}
	lab_need_plan(cpu);
}

static APICCommonState *local_apic(const struct lab_cpu *cpu)
{
	return APIC_COMMON(env_archcpu(cpu->env)->apic_state);
}

uint32_t lab_lvtpc(const struct lab_cpu *cpu)
{
	return local_apic(cpu)->lvt[APIC_LVT_PERFORM];
}

void lab_deliver_pmi(struct lab_cpu *cpu)
{
	APICCommonState *apic = local_apic(cpu);
	uint32_t lvtpc = lab_lvtpc(cpu);
	MSIMessage message = {
		.address = apic->id << MSI_ADDR_DEST_ID_SHIFT,
		.data = lvtpc & LVT_MODE_AND_VECTOR,
	};

	cpu->pmu.pmi_pending = false;
	if (lvtpc & APIC_LVT_MASKED) {
		cpu->statistics[STAT_PMIS_LOST]++;
		return;
	}
	cpu->statistics[STAT_PMIS]++;

	BQL_LOCK_GUARD();
	if (cpu->model->vendor->pmi_masks_lvtpc)
		apic->lvt[APIC_LVT_PERFORM] |= APIC_LVT_MASKED;
	APIC_COMMON_GET_CLASS(apic)->send_msi(&message);
}

static void advance(struct lab_cpu *cpu, unsigned int index, uint64_t amount)
{
	struct lab_counter *counter = &cpu->pmu.counters[index];

	counter->value += amount;
	if (likely(counter->value <= COUNTER_MASK))
		return;

	counter->value &= COUNTER_MASK;
	cpu->statistics[STAT_OVERFLOWS]++;
	cpu->pmu.status |= counter->bit;
	if (counter->precise)
		cpu->pmu.pebs_due |= BIT(index);
	if (counter->flags & SELECT_INTERRUPT)
		lab_request_pmi(cpu);
	lab_need_plan(cpu);
}

static void advance_all(struct lab_cpu *cpu, uint64_t events, uint64_t amount)
{
	if (!(cpu->watched & events))
		return;
	for (uint32_t rest = cpu->counting; rest; rest &= rest - 1) {
		unsigned int index = ctz32(rest);

		if (cpu->pmu.counters[index].events & events)
			advance(cpu, index, amount);
	}
}

void lab_count(struct lab_cpu *cpu, uint64_t events)
{
	advance_all(cpu, events, 1);
}

/* Cycles are added in bulk, when someone looks or the next overflow is due. */
void lab_settle(struct lab_cpu *cpu)
{
	if (cpu->now <= cpu->settled)
		return;
	advance_all(cpu, EV_CYCLE, cpu->now - cpu->settled);
	cpu->settled = cpu->now;
}

static bool is_counting(const struct lab_cpu *cpu, const struct lab_counter *counter)
{
	if ((counter->flags & SELECT_IN_TX) && !cpu->tx_depth)
		return false;
	return counter->events && (counter->flags & (cpu->user ? SELECT_USER : SELECT_KERNEL));
}

/* Works out how far the CPU can run, and how closely it must be watched. Settle first. */
void lab_plan(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;
	struct lab_env *shared = &cpu->env->lab;

	cpu->user = lab_in_user_mode(cpu);
	cpu->horizon = pmu->pmi_pending ? pmu->pmi_time : NEVER;
	cpu->watched = 0;
	cpu->counting = 0;
	for (unsigned int index = 0; index < MAX_COUNTERS; index++) {
		const struct lab_counter *counter = &pmu->counters[index];

		if (!is_counting(cpu, counter))
			continue;
		cpu->counting |= BIT(index);
		cpu->watched |= counter->events;
		if (counter->events & EV_CYCLE)
			cpu->horizon = MIN(cpu->horizon,
					   cpu->settled + COUNTER_MASK + 1 - counter->value);
	}
	if (pmu->pebs_due || pmu->ds_faulted)
		cpu->horizon = 0;

	if (cpu->tx_depth)
		shared->tb_flags = LAB_TB_WATCH | LAB_TB_RTM;
	else
		shared->tb_flags = cpu->watched & EV_MEMORY ? LAB_TB_WATCH : 0;
	cpu->tracing = shared->tb_flags || lab_lbr_recording(cpu) ||
		       (cpu->watched & (EV_ANY_BRANCH | EV_MISSED(EV_ANY_BRANCH)));
	shared->deadline = 0;
}
