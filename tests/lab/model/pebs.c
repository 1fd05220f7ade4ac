// SPDX-License-Identifier: GPL-2.0
/* Precise events: records that the CPU writes to the debug store when a counter overflows. */
#include "lab.h"
#include "exec/cpu_ldst.h"

#define MSR_PEBS_ENABLE	      0x3f1
#define MSR_PEBS_GROUPS	      0x3f2
#define MSR_LATENCY_THRESHOLD 0x3f6
#define MSR_DS_AREA	      0x600

#define DS_INDEX     0x28
#define DS_LIMIT     0x30
#define DS_THRESHOLD 0x38
#define DS_RELOAD    0x40

#define GROUP_MEMORY	   BIT(0)
#define GROUP_REGISTERS	   BIT(1)
#define GROUP_VECTORS	   BIT(2)
#define GROUP_BRANCHES	   BIT(3)
#define BRANCH_COUNT_SHIFT 24 /* of the number of entries, less one */
#define GROUPS_VALID	   (0xf | (MAX_LBR_DEPTH - 1) << BRANCH_COUNT_SHIFT)
#define RECORD_SIZE_SHIFT  48

#define MAX_RECORD_WORDS (4 + 4 + 18 + 32 + 3 * MAX_LBR_DEPTH)

struct record {
	uint64_t words[MAX_RECORD_WORDS];
	unsigned int count;
};

static void append(struct record *record, uint64_t word)
{
	record->words[record->count++] = word;
}

static void append_memory(struct lab_cpu *cpu, struct record *record)
{
	const struct lab_instruction *last = &cpu->last;
	uint64_t latency = cpu->model->split_latency ? last->latency << 32 | last->latency :
						       last->latency;

	append(record, last->data_address);
	append(record, last->data_address ? last->data_source : 0);
	append(record, last->data_address ? latency : 0);
}

static void append_transaction(struct lab_cpu *cpu, struct record *record)
{
	append(record, cpu->last.abort_flags << 32 | cpu->tx_cycles);
}

/* Adaptive records have the order of the instruction set; earlier ones have their own. */
static void append_registers(struct lab_cpu *cpu, struct record *record)
{
	static const int order[] = { R_EAX, R_EBX, R_ECX, R_EDX, R_ESI, R_EDI, R_EBP, R_ESP };
	size_t reordered = lab_has_adaptive_pebs(cpu->model) ? 0 : ARRAY_SIZE(order);

	append(record, cpu_compute_eflags(cpu->env));
	append(record, lab_ip(cpu));
	for (unsigned int i = 0; i < CPU_NB_REGS; i++)
		append(record, cpu->env->regs[i < reordered ? order[i] : i]);
}

static void append_vectors(struct lab_cpu *cpu, struct record *record)
{
	for (unsigned int i = 0; i < CPU_NB_REGS; i++) {
		append(record, cpu->env->xmm_regs[i].ZMM_Q(0));
		append(record, cpu->env->xmm_regs[i].ZMM_Q(1));
	}
}

static void append_branches(struct lab_cpu *cpu, struct record *record)
{
	for (unsigned int age = 0; age <= cpu->pmu.pebs_groups >> BRANCH_COUNT_SHIFT; age++) {
		const struct lab_lbr_entry *entry = lab_lbr_entry(cpu, age);

		append(record, entry->from);
		append(record, entry->to);
		append(record, entry->info);
	}
}

static void build_fixed_record(struct lab_cpu *cpu, struct record *record, uint64_t counters)
{
	append_registers(cpu, record);
	append(record, counters);
	append_memory(cpu, record);
	append(record, cpu->last.ip);
	append_transaction(cpu, record);
	append(record, cpu_get_tsc(cpu->env));
}

static void build_adaptive_record(struct lab_cpu *cpu, struct record *record, uint64_t counters,
				  uint64_t groups)
{
	append(record, groups);
	append(record, cpu->last.ip);
	append(record, counters);
	append(record, cpu_get_tsc(cpu->env));
	if (groups & GROUP_MEMORY) {
		append_memory(cpu, record);
		append_transaction(cpu, record);
	}
	if (groups & GROUP_REGISTERS)
		append_registers(cpu, record);
	if (groups & GROUP_VECTORS)
		append_vectors(cpu, record);
	if (groups & GROUP_BRANCHES)
		append_branches(cpu, record);
	record->words[0] |= record->count * sizeof(uint64_t) << RECORD_SIZE_SHIFT;
}

static void build_record(struct lab_cpu *cpu, struct record *record, uint32_t due)
{
	uint64_t counters = 0, groups = 0;

	for (; due; due &= due - 1) {
		const struct lab_counter *counter = &cpu->pmu.counters[ctz32(due)];

		counters |= counter->bit;
		if (counter->flags & SELECT_ADAPTIVE)
			groups = cpu->pmu.pebs_groups;
	}
	if (lab_has_adaptive_pebs(cpu->model))
		build_adaptive_record(cpu, record, counters, groups);
	else
		build_fixed_record(cpu, record, counters);
}

/*
 * The debug store is reached with the kernel's rights, but through whichever page tables are
 * loaded. If they lack it, the next instruction takes a page fault.
 */
static bool is_mapped(struct lab_cpu *cpu, uint64_t address, unsigned int size)
{
	const uint64_t ends[] = { address, address + size - 1 };
	void *host;

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		int flags = probe_access_flags(cpu->env, ends[i], 1, MMU_DATA_STORE,
					       MMU_KNOSMAP64_IDX, true, &host, 0);

		if (flags & (TLB_INVALID_MASK | TLB_MMIO)) {
			cpu->statistics[STAT_PEBS_FAULTS]++;
			cpu->pmu.ds_faulted = true;
			cpu->pmu.ds_fault_address = ends[i];
			return false;
		}
	}
	return true;
}

static uint64_t load(struct lab_cpu *cpu, uint64_t address)
{
	return cpu_ldq_mmuidx_ra(cpu->env, address, MMU_KNOSMAP64_IDX, 0);
}

static void store(struct lab_cpu *cpu, uint64_t address, uint64_t value)
{
	cpu_stq_mmuidx_ra(cpu->env, address, value, MMU_KNOSMAP64_IDX, 0);
}

static bool write_record(struct lab_cpu *cpu, const struct record *record)
{
	uint64_t ds = cpu->pmu.ds_area;
	unsigned int size = record->count * sizeof(uint64_t);
	uint64_t index;

	if (!is_mapped(cpu, ds, DS_RELOAD + MAX_COUNTERS * sizeof(uint64_t)))
		return false;
	index = load(cpu, ds + DS_INDEX);
	if (index + size > load(cpu, ds + DS_LIMIT) || !is_mapped(cpu, index, size))
		return false;

	for (unsigned int i = 0; i < record->count; i++)
		store(cpu, index + i * sizeof(uint64_t), record->words[i]);
	store(cpu, ds + DS_INDEX, index + size);
	cpu->statistics[STAT_PEBS_RECORDS]++;
	if (index + size >= load(cpu, ds + DS_THRESHOLD)) {
		cpu->pmu.status |= STATUS_PEBS_BUFFER;
		lab_request_pmi(cpu);
	}
	return true;
}

/* A counter whose record finds no room is not reloaded, and its overflow bit stays set. */
void lab_pebs_assist(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;
	uint32_t due = pmu->pebs_due;
	struct record record = {};

	pmu->pebs_due = 0;
	lab_need_plan(cpu);
	build_record(cpu, &record, due);
	if (!write_record(cpu, &record))
		return;
	for (; due; due &= due - 1) {
		unsigned int index = ctz32(due);
		uint64_t reload = load(cpu, pmu->ds_area + DS_RELOAD + index * sizeof(uint64_t));

		pmu->counters[index].value = reload & COUNTER_MASK;
		pmu->status &= ~pmu->counters[index].bit;
	}
}

void lab_pebs_add_registers(struct lab_cpu *cpu)
{
	uint64_t general = BIT_ULL(cpu->model->general) - 1;
	uint64_t enable = general | general << FIXED_SHIFT;
	struct lab_pmu *pmu = &cpu->pmu;

	if (lab_has_adaptive_pebs(cpu->model)) {
		enable = lab_counter_bits(cpu->model);
		lab_add_control(cpu, MSR_PEBS_GROUPS, &pmu->pebs_groups, GROUPS_VALID,
				"pebs_data_cfg");
	}
	lab_add_control(cpu, MSR_DS_AREA, &pmu->ds_area, UINT64_MAX, "ds_area")->address = true;
	lab_add_control(cpu, MSR_PEBS_ENABLE, &pmu->pebs_enable, enable, "pebs_enable");
	lab_add_control(cpu, MSR_LATENCY_THRESHOLD, &pmu->latency_threshold, UINT16_MAX,
			"load_latency");
}
