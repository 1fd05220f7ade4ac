// SPDX-License-Identifier: GPL-2.0
/* Last branch records. */
#include "lab.h"

#define MSR_LBR_SELECT 0x1c8
#define MSR_LBR_TOP    0x1c9
#define MSR_LBR_FROM   0x680
#define MSR_LBR_TO     0x6c0
#define MSR_LBR_INFO   0xdc0

#define SUPPRESS_KERNEL	  BIT(0)
#define SUPPRESS_USER	  BIT(1)
#define SELECT_CALL_STACK BIT(9)
#define SELECT_VALID	  0x3ff

#define INFO_CYCLES	  0xffff
#define INFO_ABORT	  BIT_ULL(61)
#define INFO_IN_TX	  BIT_ULL(62)
#define INFO_MISPREDICTED BIT_ULL(63)

static const uint16_t suppress_bits[LAB_BRANCH_KINDS] = {
	[LAB_CONDITIONAL] = BIT(2), [LAB_CALL] = BIT(3),	  [LAB_INDIRECT_CALL] = BIT(4),
	[LAB_RETURN] = BIT(5),	    [LAB_INDIRECT_JUMP] = BIT(6), [LAB_JUMP] = BIT(7),
	[LAB_FAR] = BIT(8),
};

/* The privilege level that matters is the one at which a branch ends. */
bool lab_lbr_recording(const struct lab_cpu *cpu)
{
	const struct lab_pmu *pmu = &cpu->pmu;

	if (!(pmu->debugctl & DEBUGCTL_LBR) || (pmu->status & STATUS_LBR_FROZEN))
		return false;
	return !(pmu->lbr_select & (lab_in_user_mode(cpu) ? SUPPRESS_USER : SUPPRESS_KERNEL));
}

void lab_lbr_freeze(struct lab_cpu *cpu)
{
	if (cpu->pmu.debugctl & DEBUGCTL_FREEZE_LBR)
		cpu->pmu.status |= STATUS_LBR_FROZEN;
}

static void push(struct lab_cpu *cpu, uint64_t from, uint64_t to, uint64_t info)
{
	struct lab_pmu *pmu = &cpu->pmu;

	info |= MIN(cpu->now - pmu->lbr_time, INFO_CYCLES) | (cpu->tx_depth ? INFO_IN_TX : 0);
	pmu->lbr_time = cpu->now;
	pmu->lbr_top = (pmu->lbr_top + 1) & (cpu->model->lbr_depth - 1);
	pmu->lbr[pmu->lbr_top] = (struct lab_lbr_entry){ from, to, info };
}

static void pop(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;

	pmu->lbr[pmu->lbr_top] = (struct lab_lbr_entry){};
	pmu->lbr_top = (pmu->lbr_top - 1) & (cpu->model->lbr_depth - 1);
}

void lab_lbr_branch(struct lab_cpu *cpu, uint64_t target, bool mispredicted)
{
	const struct lab_instruction *last = &cpu->last;
	uint64_t select = cpu->pmu.lbr_select;

	if (last->branch == LAB_NOT_TAKEN || !lab_lbr_recording(cpu) ||
	    (select & suppress_bits[last->branch]))
		return;
	if (select & SELECT_CALL_STACK) {
		if (last->branch == LAB_RETURN) {
			pop(cpu);
			return;
		}
		/* A call to the next instruction only fetches its address, and never returns. */
		if (last->branch == LAB_CALL && target == last->next_ip)
			return;
	}
	push(cpu, last->ip, target, mispredicted ? INFO_MISPREDICTED : 0);
}

/* An abort is of no class that could be suppressed. */
void lab_lbr_abort(struct lab_cpu *cpu, uint64_t from, uint64_t to)
{
	if (lab_lbr_recording(cpu) && !(cpu->pmu.lbr_select & SELECT_CALL_STACK))
		push(cpu, from, to, INFO_ABORT);
}

void lab_lbr_add_registers(struct lab_cpu *cpu)
{
	uint64_t info = INFO_CYCLES | INFO_ABORT | INFO_IN_TX | INFO_MISPREDICTED;
	struct lab_pmu *pmu = &cpu->pmu;

	lab_add_control(cpu, MSR_LBR_SELECT, &pmu->lbr_select, SELECT_VALID, "lbr_select");
	lab_add_register(cpu, MSR_LBR_TOP, &pmu->lbr_top, cpu->model->lbr_depth - 1);
	for (unsigned int i = 0; i < cpu->model->lbr_depth; i++) {
		struct lab_lbr_entry *entry = &pmu->lbr[i];

		lab_add_register(cpu, MSR_LBR_FROM + i, &entry->from, UINT64_MAX)->address = true;
		lab_add_register(cpu, MSR_LBR_TO + i, &entry->to, UINT64_MAX)->address = true;
		lab_add_register(cpu, MSR_LBR_INFO + i, &entry->info, info);
	}
}
