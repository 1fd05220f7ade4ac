// SPDX-License-Identifier: GPL-2.0
/* Intel's architectural performance monitoring. */
#include "lab.h"

#define MSR_COUNTER	       0xc1
#define MSR_SELECT	       0x186
#define MSR_OFFCORE_RESPONSE   0x1a6
#define MSR_FIXED_COUNTER      0x309
#define MSR_METRICS	       0x329
#define MSR_CAPABILITIES       0x345
#define MSR_FIXED_CTRL	       0x38d
#define MSR_STATUS	       0x38e
#define MSR_GLOBAL_CTRL	       0x38f
#define MSR_STATUS_CLEAR       0x390
#define MSR_STATUS_SET	       0x391
#define MSR_IN_USE	       0x392
#define MSR_FRONTEND	       0x3f7
#define MSR_FULL_WIDTH_COUNTER 0x4c1

#define FIXED_KERNEL	 BIT(0)
#define FIXED_USER	 BIT(1)
#define FIXED_ANY_THREAD BIT(2)
#define FIXED_INTERRUPT	 BIT(3)
#define FIXED_ADAPTIVE	 BIT_ULL(32)
#define FIXED_FIELD_BITS 4

#define GLOBAL_METRICS BIT_ULL(48)
#define STATUS_UNCORE  BIT_ULL(61)
#define STATUS_CHANGED BIT_ULL(63)
#define IN_USE_PMI     BIT_ULL(63)

#define CAPABLE_PEBS_TRAP	  BIT(6)
#define CAPABLE_PEBS_REGISTERS	  BIT(7)
#define CAPABLE_PEBS_FORMAT_SHIFT 8
#define CAPABLE_FREEZE_IN_SMM	  BIT(12)
#define CAPABLE_FULL_WIDTH	  BIT(13)
#define CAPABLE_ADAPTIVE_PEBS	  BIT(14)
#define CAPABLE_METRICS		  BIT(15)

#define MISC_HAS_PMU BIT(7)
#define MISC_NO_BTS  BIT(11)
#define MISC_NO_PEBS BIT(12)

#define LEAF7_HYBRID		    BIT(15)
#define PERFMON_NO_ANY_THREAD	    BIT(15)
#define LBR_FILTERS_AND_CALL_STACK  0x7
#define LBR_MISSES_CYCLES_AND_TYPES 0x7

#define CHECKPOINT_COUNTER     2
#define ARCHITECTURAL_EVENTS   7
#define FIRST_RETIREMENT_EVENT 0xc0

static bool globally_enabled(const struct lab_pmu *pmu, const struct lab_counter *counter)
{
	return (pmu->global_ctrl & counter->bit) && !(pmu->status & STATUS_COUNTERS_FROZEN);
}

static void configure_general(struct lab_cpu *cpu, unsigned int index)
{
	struct lab_pmu *pmu = &cpu->pmu;
	struct lab_counter *counter = &pmu->counters[index];

	counter->flags = counter->select;
	counter->events = 0;
	if ((counter->select & SELECT_ENABLE) && globally_enabled(pmu, counter))
		counter->events = lab_selected_events(cpu, index, (uint16_t)counter->select);
	counter->precise = pmu->pebs_enable & counter->bit;
	if (lab_has_adaptive_pebs(cpu->model))
		return;

	/* Earlier PEBS knows only retirement events, and load latency takes a second enable bit. */
	if ((uint8_t)counter->select < FIRST_RETIREMENT_EVENT)
		counter->precise = false;
	if (!(pmu->pebs_enable & (counter->bit << FIXED_SHIFT)))
		counter->events &= ~EV_SLOW_LOAD;
}

static void configure_fixed(struct lab_cpu *cpu, unsigned int number)
{
	struct lab_pmu *pmu = &cpu->pmu;
	struct lab_counter *counter = &pmu->counters[MAX_GENERAL + number];
	uint64_t field = pmu->fixed_ctrl >> (FIXED_FIELD_BITS * number);

	counter->flags = (field & FIXED_KERNEL ? SELECT_KERNEL : 0) |
			 (field & FIXED_USER ? SELECT_USER : 0) |
			 (field & FIXED_INTERRUPT ? SELECT_INTERRUPT : 0) |
			 (field & FIXED_ADAPTIVE ? SELECT_ADAPTIVE : 0);
	counter->events = globally_enabled(pmu, counter) ? EV_CYCLE : 0;
	counter->precise = lab_has_adaptive_pebs(cpu->model) && (pmu->pebs_enable & counter->bit);
}

static void configure(struct lab_cpu *cpu)
{
	for (unsigned int index = 0; index < cpu->model->general; index++)
		configure_general(cpu, index);
	for (unsigned int number = 0; number < cpu->model->fixed; number++)
		configure_fixed(cpu, number);
}

static void write_sign_extended(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value)
{
	*reg->value = (int32_t)value & COUNTER_MASK;
}

static uint64_t read_metrics(struct lab_cpu *cpu, const struct lab_register *reg)
{
	return METRICS_ALL_RETIRING;
}

/* With architectural LBR the old enable bit is accepted, and reads as zero. */
static void write_debugctl(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value)
{
	*reg->value = cpu->model->lbr == &lab_architectural_lbr ? value & ~DEBUGCTL_LBR : value;
}

static uint64_t read_in_use(struct lab_cpu *cpu, const struct lab_register *reg)
{
	uint64_t in_use = cpu->pmu.pebs_enable ? IN_USE_PMI : 0;

	for (unsigned int index = 0; index < MAX_COUNTERS; index++) {
		const struct lab_counter *counter = &cpu->pmu.counters[index];

		if (index < MAX_GENERAL ? (uint8_t)counter->select :
					  counter->flags & (SELECT_USER | SELECT_KERNEL))
			in_use |= counter->bit;
		if (counter->flags & SELECT_INTERRUPT)
			in_use |= IN_USE_PMI;
	}
	return in_use;
}

static uint64_t read_capabilities(struct lab_cpu *cpu, const struct lab_register *reg)
{
	const struct lab_model *model = cpu->model;
	uint64_t capabilities = CAPABLE_FULL_WIDTH;

	if (model->version >= 3)
		capabilities |= CAPABLE_FREEZE_IN_SMM;
	if (model->lbr)
		capabilities |= model->lbr->number;
	if (model->metrics)
		capabilities |= CAPABLE_METRICS;
	if (lab_has_adaptive_pebs(model))
		capabilities |= CAPABLE_ADAPTIVE_PEBS;
	if (model->pebs_format)
		capabilities |= CAPABLE_PEBS_TRAP | CAPABLE_PEBS_REGISTERS |
				model->pebs_format << CAPABLE_PEBS_FORMAT_SHIFT;
	return capabilities;
}

static uint64_t read_misc_enable(struct lab_cpu *cpu, const struct lab_register *reg)
{
	return (*reg->value & ~(MISC_HAS_PMU | MISC_NO_PEBS)) | MISC_NO_BTS |
	       (cpu->model->version ? MISC_HAS_PMU : 0) |
	       (cpu->model->pebs_format ? 0 : MISC_NO_PEBS);
}

static uint64_t read_arch_capabilities(struct lab_cpu *cpu, const struct lab_register *reg)
{
	return cpu->model->arch_capabilities | (cpu->model->tsx ? MSR_ARCH_CAP_TSX_CTRL_MSR : 0);
}

static bool has_any_thread(const struct lab_model *model)
{
	return model->version == 3 || model->version == 4;
}

static void add_general_counter(struct lab_cpu *cpu, unsigned int index)
{
	struct lab_counter *counter = &cpu->pmu.counters[index];
	uint64_t valid = UINT32_MAX;

	if (!has_any_thread(cpu->model))
		valid &= ~SELECT_ANY_THREAD;
	if (lab_has_adaptive_pebs(cpu->model))
		valid |= SELECT_ADAPTIVE;
	if (cpu->model->tsx)
		valid |= SELECT_IN_TX | (index == CHECKPOINT_COUNTER ? SELECT_CHECKPOINT : 0);

	counter->bit = BIT_ULL(index);
	lab_add_control(cpu, MSR_SELECT + index, &counter->select, valid, "select%u", index);
	lab_add_register(cpu, MSR_COUNTER + index, &counter->value, UINT64_MAX)->write =
		write_sign_extended;
	lab_add_register(cpu, MSR_FULL_WIDTH_COUNTER + index, &counter->value, COUNTER_MASK);
}

static void add_fixed_counters(struct lab_cpu *cpu)
{
	uint64_t field = FIXED_KERNEL | FIXED_USER | FIXED_INTERRUPT;
	uint64_t valid = 0;

	if (has_any_thread(cpu->model))
		field |= FIXED_ANY_THREAD;
	if (lab_has_adaptive_pebs(cpu->model))
		field |= FIXED_ADAPTIVE;
	for (unsigned int number = 0; number < cpu->model->fixed; number++) {
		struct lab_counter *counter = &cpu->pmu.counters[MAX_GENERAL + number];

		counter->bit = BIT_ULL(FIXED_SHIFT + number);
		lab_add_register(cpu, MSR_FIXED_COUNTER + number, &counter->value, COUNTER_MASK);
		valid |= field << (FIXED_FIELD_BITS * number);
	}
	lab_add_control(cpu, MSR_FIXED_CTRL, &cpu->pmu.fixed_ctrl, valid, "fixed_ctrl");
}

static void add_read_only(struct lab_cpu *cpu, uint32_t msr, typeof(read_in_use) *read)
{
	struct lab_register *reg = lab_add_register(cpu, msr, NULL, 0);

	reg->read = read;
	reg->read_only = true;
}

static void add_global_registers(struct lab_cpu *cpu)
{
	const struct lab_model *model = cpu->model;
	uint64_t counters = lab_counter_bits(model) | (model->metrics ? GLOBAL_METRICS : 0);
	uint64_t status = counters | STATUS_PEBS_BUFFER;

	cpu->pmu.global_ctrl = BIT_ULL(model->general) - 1;
	lab_add_control(cpu, MSR_GLOBAL_CTRL, &cpu->pmu.global_ctrl, counters, "global_ctrl");
	lab_add_register(cpu, MSR_STATUS, &cpu->pmu.status, 0)->read_only = true;
	if (model->version >= 4) {
		status |= STATUS_LBR_FROZEN | STATUS_COUNTERS_FROZEN | STATUS_UNCORE;
		lab_add_register(cpu, MSR_STATUS_SET, NULL, status)->write = lab_set_status;
		add_read_only(cpu, MSR_IN_USE, read_in_use);
	}
	lab_add_register(cpu, MSR_STATUS_CLEAR, NULL, status | STATUS_CHANGED)->write =
		lab_clear_status;
	add_read_only(cpu, MSR_CAPABILITIES, read_capabilities);
	if (model->metrics)
		lab_add_register(cpu, MSR_METRICS, &cpu->pmu.metrics, UINT64_MAX)->read =
			read_metrics;
}

/* These qualify events that the model never counts. Linux probes them all the same. */
static void add_event_qualifiers(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;

	for (unsigned int i = 0; i < ARRAY_SIZE(pmu->offcore_response); i++)
		lab_add_control(cpu, MSR_OFFCORE_RESPONSE + i, &pmu->offcore_response[i],
				cpu->model->offcore_valid, "offcore%u", i);
	if (cpu->model->frontend_valid)
		lab_add_control(cpu, MSR_FRONTEND, &pmu->frontend, cpu->model->frontend_valid,
				"frontend");
}

static void add_cpu_registers(struct lab_cpu *cpu)
{
	const struct lab_model *model = cpu->model;
	uint64_t debugctl = DEBUGCTL_BLOCK_STEP;
	struct lab_register *reg;

	if (model->version)
		debugctl |= DEBUGCTL_FREEZE_COUNTERS;
	if (model->version >= 3)
		debugctl |= DEBUGCTL_FREEZE_IN_SMM;
	if (model->lbr)
		debugctl |= DEBUGCTL_LBR | DEBUGCTL_FREEZE_LBR;
	lab_add_control(cpu, MSR_DEBUGCTL, &cpu->pmu.debugctl, debugctl, "debugctl")->write =
		write_debugctl;

	reg = lab_add_register(cpu, MSR_IA32_MISC_ENABLE, &cpu->env->msr_ia32_misc_enable,
			       UINT64_MAX);
	reg->read = read_misc_enable;
	reg->uncounted = true;

	reg = lab_add_register(cpu, MSR_IA32_ARCH_CAPABILITIES, NULL, 0);
	reg->read = read_arch_capabilities;
	reg->read_only = true;
	reg->uncounted = true;
}

static void add_registers(struct lab_cpu *cpu)
{
	const struct lab_model *model = cpu->model;

	add_cpu_registers(cpu);
	if (!model->version)
		return;
	for (unsigned int index = 0; index < model->general; index++)
		add_general_counter(cpu, index);
	add_fixed_counters(cpu);
	add_global_registers(cpu);
	if (model->offcore_valid)
		add_event_qualifiers(cpu);
	if (model->lbr)
		model->lbr->add_registers(cpu);
	if (model->pebs_format)
		lab_pebs_add_registers(cpu);
	if (model->tsx)
		lab_rtm_add_registers(cpu);
}

/* Both kinds of core in a hybrid CPU report the counters that they have in common. */
static struct lab_cpuid perfmon_leaf(const struct lab_model *own)
{
	const struct lab_model *model = own->small_core ?: own;
	struct lab_cpuid leaf = {};

	if (!model->version)
		return leaf;
	leaf.eax = model->version | model->general << 8 | COUNTER_WIDTH << 16 |
		   ARCHITECTURAL_EVENTS << 24;
	leaf.edx = model->fixed | COUNTER_WIDTH << 5;
	if (model->version >= 5) {
		leaf.ecx = BIT(model->fixed) - 1;
		leaf.edx |= PERFMON_NO_ANY_THREAD;
	}
	return leaf;
}

static void cpuid(struct lab_cpu *cpu, uint32_t leaf, uint32_t subleaf, struct lab_cpuid *out)
{
	const struct lab_model *model = cpu->model;

	if (leaf == 1) {
		if (model->version)
			out->ecx |= CPUID_EXT_PDCM;
		if (model->pebs_format) {
			out->ecx |= CPUID_EXT_DTES64;
			out->edx |= CPUID_DTS;
		}
	} else if (leaf == 7 && subleaf == 0) {
		out->edx |= CPUID_7_0_EDX_ARCH_CAPABILITIES;
		if (model->core_type)
			out->edx |= LEAF7_HYBRID;
		if (model->lbr == &lab_architectural_lbr)
			out->edx |= CPUID_7_0_EDX_ARCH_LBR;
		if (lab_rtm_advertised(cpu))
			out->ebx |= CPUID_7_0_EBX_RTM | CPUID_7_0_EBX_HLE;
	} else if (leaf == 0xa) {
		*out = perfmon_leaf(model);
	} else if (leaf == 0x1a && model->core_type) {
		*out = (struct lab_cpuid){ .eax = model->core_type << 24 };
	} else if (leaf == 0x1c && model->lbr == &lab_architectural_lbr) {
		*out = (struct lab_cpuid){ BIT(model->lbr->depth / 8 - 1),
					   LBR_FILTERS_AND_CALL_STACK,
					   LBR_MISSES_CYCLES_AND_TYPES };
	}
}

const struct lab_vendor lab_intel = {
	.add_registers = add_registers,
	.configure = configure,
	.cpuid = cpuid,
	.pmi_masks_lvtpc = true,
};
