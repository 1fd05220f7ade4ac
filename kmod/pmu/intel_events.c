// SPDX-License-Identifier: GPL-2.0
/* From an event to its selector and the counters that can count it. */
#include "intel.h"

#define CYCLES		   0x003c
#define INSTRUCTIONS	   0x00c0
#define INSTRUCTIONS_EVEN  0x01c0 /* INST_RETIRED.PREC_DIST */
#define FIXED_INSTRUCTIONS 0x0100 /* Intel's name for the first fixed counter */
#define FIXED_CYCLES	   0x0200
#define REF_CYCLES	   0x0300

/* "Cycles in which fewer than 16 happen", which is all of them. */
#define EVERY_CYCLE (ARCH_PERFMON_EVENTSEL_INV | 16ULL << 24)

#define FIXED_SLOT(index)  BIT_ULL(PMU_FIRST_FIXED + (index))
#define SKYLAKE_PEBS_SLOTS 0xfULL
#define CHECKPOINTED_SLOT  BIT_ULL(2)

static const struct {
	u16 code;
	u8 cpuid_bit;
} generic_events[PERF_COUNT_HW_MAX] = {
	[PERF_COUNT_HW_CPU_CYCLES] = { CYCLES, 0 },
	[PERF_COUNT_HW_INSTRUCTIONS] = { INSTRUCTIONS, 1 },
	[PERF_COUNT_HW_BUS_CYCLES] = { 0x013c, 2 },
	[PERF_COUNT_HW_REF_CPU_CYCLES] = { REF_CYCLES, 0 },
	[PERF_COUNT_HW_CACHE_REFERENCES] = { 0x4f2e, 3 },
	[PERF_COUNT_HW_CACHE_MISSES] = { 0x412e, 4 },
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = { 0x00c4, 5 },
	[PERF_COUNT_HW_BRANCH_MISSES] = { 0x00c5, 6 },
};

static u64 generic_config(u64 id)
{
	if (id >= ARRAY_SIZE(generic_events) ||
	    !(intel.architectural_events & BIT(generic_events[id].cpuid_bit)))
		return 0;
	return generic_events[id].code;
}

static u64 fixed_slot(u64 config)
{
	switch (config) {
	case INSTRUCTIONS:
	case FIXED_INSTRUCTIONS:
		return FIXED_SLOT(0);
	case CYCLES:
		return FIXED_SLOT(1);
	case REF_CYCLES:
		return FIXED_SLOT(2);
	default:
		return 0;
	}
}

static u64 general_slots(const struct intel_core *core, u64 config)
{
	const struct intel_limit *limit = core->limits;
	u8 event = config, umask = config >> 8;

	if (!event)
		return 0;
	while (event < limit->first_event || event > limit->last_event ||
	       (limit->umask && umask != limit->umask))
		limit++;
	return limit->slots;
}

static int check_config(const struct pmu_cpu *cpu, u64 config, bool precise,
			struct refusal *refusal)
{
	u64 tsx_bits = config & (HSW_IN_TX | HSW_IN_TX_CHECKPOINTED);

	if ((config & HSW_IN_TX_CHECKPOINTED) && !cpu->setup->only_counts)
		return refuse(refusal, -EINVAL, "in_tx_cp can only be counted, not sampled");
	if (config & ~(SELECTOR_RAW | tsx_bits))
		return refuse(refusal, -EINVAL,
			      "a raw event may set only event, umask, edge, inv, cmask and in_tx");
	if (!(config & ARCH_PERFMON_EVENTSEL_EVENT) && !fixed_slot(config))
		return refuse(refusal, -EINVAL, "event code 0 is only for instructions and cycles");
	if (!general_slots(intel_core_of(cpu), config) && !fixed_slot(config))
		return refuse(refusal, -EOPNOTSUPP,
			      "off-core, front-end and load-latency events are not supported");
	if (tsx_bits && !(pmu.features & PMUSAMP_F_TSX))
		return refuse(refusal, -EOPNOTSUPP, "in_tx needs TSX");
	if (precise && (tsx_bits || (config == REF_CYCLES && !intel.adaptive_pebs)))
		return refuse(refusal, -EINVAL, "this event cannot be precise");
	return 0;
}

/* Skylake has precise records only for what retires, and only on general counters. */
static u64 skylake_precise_config(u64 config, u8 precise)
{
	u64 instructions = precise == 3 ? INSTRUCTIONS_EVEN : INSTRUCTIONS;

	if (config == CYCLES)
		return instructions | EVERY_CYCLE;
	return config == FIXED_INSTRUCTIONS ? instructions : config;
}

static u64 precise_slots(const struct pmu_cpu *cpu, u64 slots, u64 config, u8 precise)
{
	if (!intel.adaptive_pebs)
		return slots & SKYLAKE_PEBS_SLOTS;

	/* Golden Cove's first general counter has no precise records of instructions. */
	if ((u8)config == INSTRUCTIONS)
		slots &= ~BIT_ULL(0);
	if (precise < 3)
		return slots;

	/* Only these spread their samples evenly. */
	if (slots & FIXED_SLOT(0))
		return FIXED_SLOT(0);
	return slots & BIT_ULL(0) ?: slots;
}

int intel_encode(const struct pmu_cpu *cpu, struct pmu_counter *counter, struct refusal *refusal)
{
	const struct pmu_event *event = counter->event;
	u64 config = cpu->core == PMUSAMP_CORE_EFFICIENCY ? event->efficiency_config :
							    event->config;
	u64 slots;
	int err;

	if (event->type == PERF_TYPE_HARDWARE) {
		config = generic_config(config);
		if (!config)
			return refuse(refusal, -EOPNOTSUPP, "this CPU cannot count this event");
	} else if (config == FIXED_CYCLES) {
		config = CYCLES;
	} else if (config == INSTRUCTIONS_EVEN && intel.adaptive_pebs) {
		config = FIXED_INSTRUCTIONS;
	}

	err = check_config(cpu, config, event->precise, refusal);
	if (err)
		return err;

	if (event->precise && !intel.adaptive_pebs)
		config = skylake_precise_config(config, event->precise);
	slots = general_slots(intel_core_of(cpu), config) | fixed_slot(config);
	if (event->precise)
		slots = precise_slots(cpu, slots, config, event->precise);
	if (config & HSW_IN_TX_CHECKPOINTED)
		slots &= CHECKPOINTED_SLOT;

	counter->allowed_slots = slots & intel.slots;
	counter->selector = pmu_selector(cpu, event, config);
	if (event->precise && intel.adaptive_pebs)
		counter->selector |= ICL_EVENTSEL_ADAPTIVE;
	return 0;
}
