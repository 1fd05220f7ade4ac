// SPDX-License-Identifier: GPL-2.0
/* From an event to its selector and the counters that can count it. */
#include <linux/perf_event.h>

#include "intel.h"

#define CODE_MASK (ARCH_PERFMON_EVENTSEL_EVENT | ARCH_PERFMON_EVENTSEL_UMASK)
#define RAW_MASK                                                              \
	(CODE_MASK | ARCH_PERFMON_EVENTSEL_EDGE | ARCH_PERFMON_EVENTSEL_INV | \
	 ARCH_PERFMON_EVENTSEL_CMASK | HSW_IN_TX)

#define CYCLES		  0x003c
#define INSTRUCTIONS	  0x00c0
#define INSTRUCTIONS_EVEN 0x01c0 /* INST_RETIRED.PREC_DIST */
#define REF_CYCLES	  0x0300 /* perf's name for the third fixed counter */

/* "Cycles in which fewer than 16 happen", which is all of them. */
#define EVERY_CYCLE (ARCH_PERFMON_EVENTSEL_INV | 16ULL << 24)

#define GENERAL_SLOTS GENMASK_ULL(PMU_FIRST_FIXED - 1, 0)
#define FIRST_FOUR    0xfULL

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

/* Off-core responses, front-end latency and load latency. */
static bool needs_extra_register(u64 config)
{
	u8 event = config;

	return event == 0xb7 || event == 0xbb || event == 0xc6 || event == 0xcd;
}

static u64 fixed_slot(u64 config)
{
	switch (config) {
	case INSTRUCTIONS:
		return BIT_ULL(PMU_FIRST_FIXED);
	case CYCLES:
		return BIT_ULL(PMU_FIRST_FIXED + 1);
	case REF_CYCLES:
		return BIT_ULL(PMU_FIRST_FIXED + 2);
	default:
		return 0;
	}
}

static u64 general_slots(u64 config, bool precise)
{
	u8 event = config;

	if (config == REF_CYCLES)
		return 0;
	/* On every core, the first four counters take nearly all events. */
	if (intel.core != INTEL_CORE_SKYLAKE)
		return FIRST_FOUR;
	if ((config & CODE_MASK) == INSTRUCTIONS_EVEN)
		return BIT_ULL(1);
	if (precise || (event >= 0xd0 && event <= 0xd3))
		return FIRST_FOUR;
	return GENERAL_SLOTS;
}

static int check_config(u64 config, bool precise, struct refusal *refusal)
{
	if (config & HSW_IN_TX_CHECKPOINTED)
		return refuse(refusal, -EINVAL, "in_tx_cp can only be counted, not sampled");
	if (config & ~RAW_MASK)
		return refuse(refusal, -EINVAL,
			      "a raw event may set only event, umask, edge, inv, cmask and in_tx");
	if (!(config & ARCH_PERFMON_EVENTSEL_EVENT) && config != REF_CYCLES)
		return refuse(refusal, -EINVAL, "event code 0 counts nothing");
	if (needs_extra_register(config))
		return refuse(refusal, -EOPNOTSUPP,
			      "off-core, front-end and load-latency events are not supported");
	if ((config & HSW_IN_TX) && !(pmu.features & PMUSAMP_F_TSX))
		return refuse(refusal, -EOPNOTSUPP, "in_tx needs TSX");
	if (precise && ((config & HSW_IN_TX) || config == REF_CYCLES))
		return refuse(refusal, -EINVAL, "this event cannot be precise");
	return 0;
}

int intel_encode(struct pmu_counter *counter, struct refusal *refusal)
{
	const struct pmu_event *event = counter->event;
	u64 config = event->config;
	int err;

	if (event->type == PERF_TYPE_HARDWARE) {
		config = generic_config(config);
		if (!config)
			return refuse(refusal, -EOPNOTSUPP, "this CPU cannot count this event");
	}

	err = check_config(config, event->precise, refusal);
	if (err)
		return err;

	/* Cycles do not retire, so they have no precise records of their own. */
	if (event->precise && config == CYCLES)
		config = (event->precise == 3 ? INSTRUCTIONS_EVEN : INSTRUCTIONS) | EVERY_CYCLE;

	counter->allowed_slots = general_slots(config, event->precise);
	counter->selector = config | ARCH_PERFMON_EVENTSEL_ENABLE;
	if (!event->precise) {
		counter->allowed_slots |= fixed_slot(config);
		counter->selector |= ARCH_PERFMON_EVENTSEL_INT;
	}
	counter->allowed_slots &= intel.slots;
	if (event->levels & PMUSAMP_LEVEL_USER)
		counter->selector |= ARCH_PERFMON_EVENTSEL_USR;
	if (event->levels & PMUSAMP_LEVEL_KERNEL)
		counter->selector |= ARCH_PERFMON_EVENTSEL_OS;
	return 0;
}
