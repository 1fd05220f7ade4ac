// SPDX-License-Identifier: GPL-2.0
/* The registers and entries of each kind of last branch record. */
#include "lab.h"

#define MSR_SKYLAKE_SELECT 0x1c8
#define MSR_SKYLAKE_TOP	   0x1c9
#define MSR_SKYLAKE_FROM   0x680
#define MSR_SKYLAKE_TO	   0x6c0
#define MSR_SKYLAKE_INFO   0xdc0

#define SUPPRESS_KERNEL	   BIT(0)
#define SUPPRESS_USER	   BIT(1)
#define SUPPRESS_VALID	   0x1ff
#define SKYLAKE_CALL_STACK BIT(9)

#define INFO_CYCLES	  0xffff
#define INFO_TYPE_SHIFT	  56
#define INFO_CYCLES_VALID BIT_ULL(60)
#define INFO_ABORT	  BIT_ULL(61)
#define INFO_IN_TX	  BIT_ULL(62)
#define INFO_MISPREDICTED BIT_ULL(63)
#define INFO_VALID	  (INFO_CYCLES | INFO_ABORT | INFO_IN_TX | INFO_MISPREDICTED)

#define ARCH_ENABLE	BIT(0)
#define ARCH_KERNEL	BIT(1)
#define ARCH_USER	BIT(2)
#define ARCH_CALL_STACK BIT(3)
#define ARCH_VALID	0x7f000f

#define MSR_AMD_SELECT	     0xc000010e
#define MSR_AMD_DEBUG_CONFIG 0xc000010f
#define MSR_AMD_ENTRIES	     0xc0010300

#define AMD_ENABLE	   BIT(6)
#define AMD_MISPREDICTED   BIT_ULL(63) /* in the source */
#define AMD_TARGET	   MAKE_64BIT_MASK(0, 61)
#define AMD_DISCARD	   BIT_ULL(61)
#define AMD_SPECULATIVE	   BIT_ULL(62)
#define AMD_VALID	   BIT_ULL(63)
#define AMD_DISCARD_ONE_IN 61
#define MAX_FUSED_LENGTH   15

static const struct {
	uint32_t suppress; /* in Skylake's and AMD's filter */
	uint32_t enable;   /* in the architectural one */
	uint64_t type;
} kinds[LAB_BRANCH_KINDS] = {
	[LAB_CONDITIONAL] = { BIT(2), BIT(16), 0 },   [LAB_JUMP] = { BIT(7), BIT(17), 2 },
	[LAB_INDIRECT_JUMP] = { BIT(6), BIT(18), 1 }, [LAB_CALL] = { BIT(3), BIT(19), 4 },
	[LAB_INDIRECT_CALL] = { BIT(4), BIT(20), 3 }, [LAB_RETURN] = { BIT(5), BIT(21), 5 },
	[LAB_FAR] = { BIT(8), BIT(22), 8 },
};

/* An abort is of no class that could be suppressed. */
static struct lab_lbr_filter suppressing_filter(bool enabled, uint64_t select)
{
	struct lab_lbr_filter filter = {
		.user = enabled && !(select & SUPPRESS_USER),
		.kernel = enabled && !(select & SUPPRESS_KERNEL),
		.call_stack = select & SKYLAKE_CALL_STACK,
		.aborts = true,
	};

	for (int kind = 0; kind < LAB_BRANCH_KINDS; kind++)
		if (kinds[kind].suppress & ~select)
			filter.branches |= EV_BRANCH(kind);
	return filter;
}

static uint64_t intel_info(const struct lab_cpu *cpu, const struct lab_taken_branch *branch)
{
	return MIN(cpu->now - cpu->pmu.lbr_time, INFO_CYCLES) | (branch->abort ? INFO_ABORT : 0) |
	       (cpu->tx_depth ? INFO_IN_TX : 0) | (branch->mispredicted ? INFO_MISPREDICTED : 0);
}

static void skylake_add_registers(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;

	lab_add_control(cpu, MSR_SKYLAKE_SELECT, &pmu->lbr_select,
			SUPPRESS_VALID | SKYLAKE_CALL_STACK, "lbr_select");
	lab_add_register(cpu, MSR_SKYLAKE_TOP, &pmu->lbr_top, cpu->model->lbr->depth - 1);
	for (unsigned int i = 0; i < cpu->model->lbr->depth; i++) {
		struct lab_lbr_entry *entry = &pmu->lbr[i];

		lab_add_register(cpu, MSR_SKYLAKE_FROM + i, &entry->from, UINT64_MAX)->address =
			true;
		lab_add_register(cpu, MSR_SKYLAKE_TO + i, &entry->to, UINT64_MAX)->address = true;
		lab_add_register(cpu, MSR_SKYLAKE_INFO + i, &entry->info, INFO_VALID);
	}
}

static struct lab_lbr_filter skylake_filter(const struct lab_cpu *cpu)
{
	return suppressing_filter(cpu->pmu.debugctl & DEBUGCTL_LBR, cpu->pmu.lbr_select);
}

static void skylake_record(struct lab_cpu *cpu, const struct lab_taken_branch *branch)
{
	lab_lbr_push(cpu,
		     (struct lab_lbr_entry){ branch->from, branch->to, intel_info(cpu, branch) });
}

const struct lab_lbr_format lab_skylake_lbr = {
	.depth = 32,
	.number = 5,
	.add_registers = skylake_add_registers,
	.filter = skylake_filter,
	.record = skylake_record,
};

/* Announced, to be refused: the entries are still in Skylake's layout. */
const struct lab_lbr_format lab_haswell_lbr = {
	.depth = 16,
	.number = 4,
	.add_registers = skylake_add_registers,
	.filter = skylake_filter,
	.record = skylake_record,
};

static uint64_t read_depth(struct lab_cpu *cpu, const struct lab_register *reg)
{
	return cpu->model->lbr->depth;
}

static void write_depth(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value)
{
	memset(cpu->pmu.lbr, 0, sizeof(cpu->pmu.lbr));
}

static void architectural_add_registers(struct lab_cpu *cpu)
{
	uint64_t info = INFO_VALID | INFO_CYCLES_VALID | 0xfULL << INFO_TYPE_SHIFT;
	unsigned int depth = cpu->model->lbr->depth;
	struct lab_register *reg = lab_add_register(cpu, MSR_ARCH_LBR_DEPTH, NULL, depth);

	reg->required = depth;
	reg->read = read_depth;
	reg->write = write_depth;
	lab_add_control(cpu, MSR_ARCH_LBR_CTL, &cpu->pmu.lbr_control, ARCH_VALID, "lbr_ctl");
	for (unsigned int i = 0; i < depth; i++) {
		struct lab_lbr_entry *entry = &cpu->pmu.lbr[i];

		lab_lbr_add_by_age(cpu, MSR_ARCH_LBR_FROM_0 + i, &entry->from, UINT64_MAX);
		lab_lbr_add_by_age(cpu, MSR_ARCH_LBR_TO_0 + i, &entry->to, UINT64_MAX);
		lab_lbr_add_by_age(cpu, MSR_ARCH_LBR_INFO_0 + i, &entry->info, info);
	}
}

static struct lab_lbr_filter architectural_filter(const struct lab_cpu *cpu)
{
	uint64_t control = cpu->pmu.lbr_control & ARCH_ENABLE ? cpu->pmu.lbr_control : 0;
	struct lab_lbr_filter filter = {
		.user = control & ARCH_USER,
		.kernel = control & ARCH_KERNEL,
		.call_stack = control & ARCH_CALL_STACK,
		.aborts = control & kinds[LAB_FAR].enable,
	};

	for (int kind = 0; kind < LAB_BRANCH_KINDS; kind++)
		if (kinds[kind].enable & control)
			filter.branches |= EV_BRANCH(kind);
	return filter;
}

/* A source at a privilege level that is filtered out is hidden. */
static void architectural_record(struct lab_cpu *cpu, const struct lab_taken_branch *branch)
{
	const struct lab_lbr_filter *filter = &cpu->pmu.lbr_filter;
	bool source_shown = cpu->user ? filter->user : filter->kernel;
	struct lab_lbr_entry entry = {
		.from = source_shown ? branch->from : UINT64_MAX,
		.to = branch->to,
		.info = intel_info(cpu, branch) | INFO_CYCLES_VALID |
			kinds[branch->kind].type << INFO_TYPE_SHIFT,
	};

	lab_lbr_push(cpu, entry);
}

const struct lab_lbr_format lab_architectural_lbr = {
	.depth = 32,
	.number = 0x3f,
	.add_registers = architectural_add_registers,
	.filter = architectural_filter,
	.record = architectural_record,
};

static void amd_add_registers(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;

	lab_add_control(cpu, MSR_AMD_SELECT, &pmu->lbr_select, SUPPRESS_VALID, "lbr_select");
	lab_add_control(cpu, MSR_AMD_DEBUG_CONFIG, &pmu->lbr_control, AMD_ENABLE, "debug_config");
	for (unsigned int i = 0; i < cpu->model->lbr->depth; i++) {
		lab_lbr_add_by_age(cpu, MSR_AMD_ENTRIES + 2 * i, &pmu->lbr[i].from, UINT64_MAX);
		lab_lbr_add_by_age(cpu, MSR_AMD_ENTRIES + 2 * i + 1, &pmu->lbr[i].to, UINT64_MAX);
	}
}

static struct lab_lbr_filter amd_filter(const struct lab_cpu *cpu)
{
	return suppressing_filter(cpu->pmu.lbr_control & AMD_ENABLE, cpu->pmu.lbr_select);
}

static void amd_push(struct lab_cpu *cpu, uint64_t from, uint64_t to, uint64_t state)
{
	lab_lbr_push(cpu, (struct lab_lbr_entry){ from, (to & AMD_TARGET) | state });
}

/*
 * A comparison fuses with the conditional branch after it, which takes its address. A missed
 * conditional branch first leaves an entry for the wrong path; a predicted one is speculative
 * and valid. Now and then comes an entry that the CPU marks for discarding.
 */
static void amd_record(struct lab_cpu *cpu, const struct lab_taken_branch *branch)
{
	const struct lab_instruction *last = &cpu->last;
	uint64_t from = branch->from & ~AMD_MISPREDICTED;
	uint64_t state = AMD_VALID;

	if (cpu->now % AMD_DISCARD_ONE_IN == 0)
		amd_push(cpu, from, last->next_ip, AMD_VALID | AMD_DISCARD);
	if (branch->kind == LAB_CONDITIONAL) {
		if (last->compare_length + (last->next_ip - last->ip) <= MAX_FUSED_LENGTH)
			from -= last->compare_length;
		if (branch->mispredicted)
			amd_push(cpu, from, last->next_ip, AMD_SPECULATIVE);
		else
			state |= AMD_SPECULATIVE;
	}
	amd_push(cpu, from | (branch->mispredicted ? AMD_MISPREDICTED : 0), branch->to, state);
}

const struct lab_lbr_format lab_amd_lbr = {
	.depth = 16,
	.add_registers = amd_add_registers,
	.filter = amd_filter,
	.record = amd_record,
};
