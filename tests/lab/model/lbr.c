// SPDX-License-Identifier: GPL-2.0
/* Last branch records: the ring and its filter, which all formats share. */
#include "lab.h"

/* The privilege level that matters is the one at which a branch ends. */
bool lab_lbr_recording(const struct lab_cpu *cpu)
{
	const struct lab_pmu *pmu = &cpu->pmu;

	if (pmu->status & STATUS_LBR_FROZEN)
		return false;
	return lab_in_user_mode(cpu) ? pmu->lbr_filter.user : pmu->lbr_filter.kernel;
}

void lab_lbr_freeze(struct lab_cpu *cpu)
{
	if (cpu->pmu.debugctl & DEBUGCTL_FREEZE_LBR)
		cpu->pmu.status |= STATUS_LBR_FROZEN;
}

static unsigned int wrap(const struct lab_cpu *cpu, uint64_t index)
{
	return index & (cpu->model->lbr->depth - 1);
}

/* Age 0 is the newest. */
struct lab_lbr_entry *lab_lbr_entry(struct lab_cpu *cpu, unsigned int age)
{
	return &cpu->pmu.lbr[wrap(cpu, cpu->pmu.lbr_top - age)];
}

void lab_lbr_push(struct lab_cpu *cpu, struct lab_lbr_entry entry)
{
	cpu->pmu.lbr_time = cpu->now;
	cpu->pmu.lbr_top = wrap(cpu, cpu->pmu.lbr_top + 1);
	*lab_lbr_entry(cpu, 0) = entry;
}

static void pop(struct lab_cpu *cpu)
{
	*lab_lbr_entry(cpu, 0) = (struct lab_lbr_entry){};
	cpu->pmu.lbr_top = wrap(cpu, cpu->pmu.lbr_top - 1);
}

void lab_lbr_branch(struct lab_cpu *cpu, uint64_t target, bool mispredicted)
{
	const struct lab_lbr_filter *filter = &cpu->pmu.lbr_filter;
	const struct lab_instruction *last = &cpu->last;
	struct lab_taken_branch branch = { last->ip, target, last->branch, mispredicted };

	if (!(filter->branches & EV_BRANCH(branch.kind)) || !lab_lbr_recording(cpu))
		return;
	if (filter->call_stack) {
		if (branch.kind == LAB_RETURN) {
			pop(cpu);
			return;
		}
		/* A call to the next instruction only fetches its address, and never returns. */
		if (branch.kind == LAB_CALL && target == last->next_ip)
			return;
	}
	cpu->model->lbr->record(cpu, &branch);
}

void lab_lbr_abort(struct lab_cpu *cpu, uint64_t from, uint64_t to)
{
	const struct lab_lbr_filter *filter = &cpu->pmu.lbr_filter;
	struct lab_taken_branch branch = { from, to, LAB_FAR, .abort = true };

	if (filter->aborts && !filter->call_stack && lab_lbr_recording(cpu))
		cpu->model->lbr->record(cpu, &branch);
}

static uint64_t *field_by_age(struct lab_cpu *cpu, const struct lab_register *reg)
{
	size_t offset = (char *)reg->value - (char *)cpu->pmu.lbr;
	char *entry = (char *)lab_lbr_entry(cpu, offset / sizeof(struct lab_lbr_entry));

	return (uint64_t *)(entry + offset % sizeof(struct lab_lbr_entry));
}

static uint64_t read_by_age(struct lab_cpu *cpu, const struct lab_register *reg)
{
	return *field_by_age(cpu, reg);
}

static void write_by_age(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value)
{
	*field_by_age(cpu, reg) = value;
}

/* Given a field of lbr[N], adds a register that shows that field of the entry of age N. */
void lab_lbr_add_by_age(struct lab_cpu *cpu, uint32_t msr, uint64_t *field, uint64_t valid)
{
	struct lab_register *reg = lab_add_register(cpu, msr, field, valid);

	reg->read = read_by_age;
	reg->write = write_by_age;
}
