// SPDX-License-Identifier: GPL-2.0
/* AMD's core counters. Version 2 adds the global registers. */
#include "lab.h"

#define MSR_STATUS	   0xc0000300
#define MSR_GLOBAL_CTRL	   0xc0000301
#define MSR_STATUS_CLEAR   0xc0000302
#define MSR_STATUS_SET	   0xc0000303
#define MSR_LEGACY_SELECT  0xc0010000
#define MSR_LEGACY_COUNTER 0xc0010004
#define MSR_SELECT	   0xc0010200 /* selectors and counters alternate */
#define MSR_COUNTER	   0xc0010201

#define LEGACY_COUNTERS 4

#define SELECT_PIN_CONTROL BIT_ULL(19)
#define SELECT_GUEST_ONLY  BIT_ULL(40)
#define SELECT_HOST_ONLY   BIT_ULL(41)
#define SELECT_VALID                                                            \
	((MAKE_64BIT_MASK(0, 36) & ~(SELECT_PIN_CONTROL | SELECT_ANY_THREAD)) | \
	 SELECT_GUEST_ONLY | SELECT_HOST_ONLY)

#define HAS_VERSION_2	BIT(0)
#define HAS_LBR		BIT(1)
#define HAS_LBR_FREEZE	BIT(2)
#define LBR_DEPTH_SHIFT 4

static uint32_t event_code(uint64_t select)
{
	return (uint16_t)select | extract64(select, 32, 4) << 16;
}

/* Either bit alone needs SVM to be on, which it never is here. */
static bool needs_svm(uint64_t select)
{
	return !(select & SELECT_GUEST_ONLY) != !(select & SELECT_HOST_ONLY);
}

static void configure(struct lab_cpu *cpu)
{
	for (unsigned int index = 0; index < cpu->model->general; index++) {
		struct lab_counter *counter = &cpu->pmu.counters[index];
		uint64_t select = counter->select;

		counter->flags = select & (SELECT_USER | SELECT_KERNEL | SELECT_INTERRUPT);
		counter->events = 0;
		if ((select & SELECT_ENABLE) && (cpu->pmu.global_ctrl & counter->bit) &&
		    !needs_svm(select))
			counter->events = lab_selected_events(cpu, index, event_code(select));
	}
}

static void write_counter(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value)
{
	*reg->value = value & COUNTER_MASK;
}

static void add_counter(struct lab_cpu *cpu, unsigned int index)
{
	struct lab_counter *counter = &cpu->pmu.counters[index];

	counter->bit = BIT_ULL(index);
	lab_add_control(cpu, MSR_SELECT + 2 * index, &counter->select, SELECT_VALID, "select%u",
			index);
	lab_add_register(cpu, MSR_COUNTER + 2 * index, &counter->value, UINT64_MAX)->write =
		write_counter;
	if (index >= LEGACY_COUNTERS)
		return;
	lab_add_register(cpu, MSR_LEGACY_SELECT + index, &counter->select, SELECT_VALID);
	lab_add_register(cpu, MSR_LEGACY_COUNTER + index, &counter->value, UINT64_MAX)->write =
		write_counter;
}

static void add_global_registers(struct lab_cpu *cpu)
{
	uint64_t counters = lab_counter_bits(cpu->model);

	lab_add_control(cpu, MSR_GLOBAL_CTRL, &cpu->pmu.global_ctrl, counters, "global_ctrl");
	lab_add_register(cpu, MSR_STATUS, &cpu->pmu.status, 0)->read_only = true;
	/* Linux clears with all ones. */
	lab_add_register(cpu, MSR_STATUS_CLEAR, NULL, UINT64_MAX)->write = lab_clear_status;
	lab_add_register(cpu, MSR_STATUS_SET, NULL, counters | STATUS_LBR_FROZEN)->write =
		lab_set_status;
}

static void add_registers(struct lab_cpu *cpu)
{
	const struct lab_model *model = cpu->model;
	uint64_t debugctl = DEBUGCTL_LBR | DEBUGCTL_BLOCK_STEP;

	cpu->pmu.global_ctrl = lab_counter_bits(model);
	for (unsigned int index = 0; index < model->general; index++)
		add_counter(cpu, index);
	if (model->version >= 2)
		add_global_registers(cpu);
	if (model->lbr) {
		debugctl |= DEBUGCTL_FREEZE_LBR;
		model->lbr->add_registers(cpu);
	}
	lab_add_control(cpu, MSR_DEBUGCTL, &cpu->pmu.debugctl, debugctl, "debugctl");
}

static void cpuid(struct lab_cpu *cpu, uint32_t leaf, uint32_t subleaf, struct lab_cpuid *out)
{
	const struct lab_model *model = cpu->model;

	if (leaf == 0x80000001) {
		out->ecx |= CPUID_EXT3_PERFCORE;
	} else if (leaf == 0x80000022 && model->version >= 2) {
		*out = (struct lab_cpuid){ .eax = HAS_VERSION_2, .ebx = model->general };
		if (model->lbr) {
			out->eax |= HAS_LBR | HAS_LBR_FREEZE;
			out->ebx |= model->lbr->depth << LBR_DEPTH_SHIFT;
		}
	}
}

const struct lab_vendor lab_amd = {
	.add_registers = add_registers,
	.configure = configure,
	.cpuid = cpuid,
};
