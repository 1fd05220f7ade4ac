// SPDX-License-Identifier: GPL-2.0
/* AMD's counters from Zen on, with PerfMonV2's global registers and without. */
#include <asm/cpufeature.h>

#include "backend.h"

#define COUNTER_BITS 48

#define RAW_MASK (SELECTOR_RAW | AMD64_EVENTSEL_EVENT)

/* These count right only on a pair of counters. */
#define EVENT_FLOPS 0x003ULL
#define EVENT_MERGE (0xffULL | 0xfULL << 32)

static bool has_global_registers __ro_after_init;

static u64 generic_config(u64 id)
{
	bool is_first_zen = boot_cpu_data.x86 == 0x17 && boot_cpu_data.x86_model < 0x30;

	switch (id) {
	case PERF_COUNT_HW_CPU_CYCLES:
		return 0x0076;
	case PERF_COUNT_HW_INSTRUCTIONS:
		return 0x00c0;
	case PERF_COUNT_HW_CACHE_REFERENCES:
		return 0xff60;
	case PERF_COUNT_HW_CACHE_MISSES:
		return 0x0964;
	case PERF_COUNT_HW_BRANCH_INSTRUCTIONS:
		return 0x00c2;
	case PERF_COUNT_HW_BRANCH_MISSES:
		return 0x00c3;
	case PERF_COUNT_HW_STALLED_CYCLES_FRONTEND:
		return is_first_zen ? 0x0287 : 0x00a9;
	case PERF_COUNT_HW_REF_CPU_CYCLES:
		return has_global_registers ? 0x100000120 : 0;
	default:
		return 0;
	}
}

static int amd_encode(const struct pmu_cpu *cpu, struct pmu_counter *counter,
		      struct refusal *refusal)
{
	const struct pmu_event *event = counter->event;
	u64 config = event->config, code;

	if (event->type == PERF_TYPE_HARDWARE) {
		config = generic_config(config);
		if (!config)
			return refuse(refusal, -EOPNOTSUPP, "this CPU cannot count this event");
	}

	code = config & AMD64_EVENTSEL_EVENT;
	if (config & ~RAW_MASK)
		return refuse(refusal, -EINVAL,
			      "a raw event may set only event, umask, edge, inv and cmask");
	if (code == EVENT_FLOPS || code == EVENT_MERGE)
		return refuse(refusal, -EOPNOTSUPP,
			      "events that need a pair of counters are not supported");

	counter->allowed_slots = BIT_ULL(pmu.nr_general) - 1;
	counter->selector = pmu_selector(cpu, event, config);
	return 0;
}

static void arm_counters(struct pmu_cpu *cpu, u64 selector_mask)
{
	unsigned int i;

	for (i = 0; i < cpu->nr_counters; i++)
		pmu_arm_general(cpu->counters[i], pmu.value_msr,
				cpu->counters[i]->selector & selector_mask);
}

static void polled_arm(struct pmu_cpu *cpu)
{
	arm_counters(cpu, ~ARCH_PERFMON_EVENTSEL_ENABLE);
}

static void polled_disarm(struct pmu_cpu *cpu)
{
	pmu_restore_counters(cpu);
}

static void polled_run(struct pmu_cpu *cpu, u64 slots)
{
	unsigned int i;

	for (i = 0; i < cpu->nr_counters; i++) {
		const struct pmu_counter *counter = cpu->counters[i];
		u64 off = slots & counter->slot_bit ? 0 : ARCH_PERFMON_EVENTSEL_ENABLE;

		pmu_msr_write(pmu_selector_msr(counter->slot), counter->selector & ~off);
	}
}

/* Stopping would take two writes a counter, so they run through the handler, as under perf. */
static bool polled_resume(struct pmu_cpu *cpu, u64 slots)
{
	if (!slots)
		polled_run(cpu, 0);
	return false;
}

static const struct pmu_ops polled_ops __initconst = {
	.encode = amd_encode,
	.find_foreign_slots = pmu_find_foreign_general,
	.arm = polled_arm,
	.disarm = polled_disarm,
	.run = polled_run,
	.pause = pmu_poll,
	.resume = polled_resume,
};

static void global_run(struct pmu_cpu *cpu, u64 slots)
{
	pmu_msr_write(MSR_AMD64_PERF_CNTR_GLOBAL_CTL, slots | cpu->foreign_slots);
}

static void clear_status(struct pmu_cpu *cpu)
{
	pmu_msr_write(MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR,
		      cpu->slots | GLOBAL_STATUS_LBRS_FROZEN);
}

static void global_arm(struct pmu_cpu *cpu)
{
	cpu->saved.global_control = pmu_msr_swap(MSR_AMD64_PERF_CNTR_GLOBAL_CTL,
						 cpu->foreign_slots);
	arm_counters(cpu, U64_MAX);
	clear_status(cpu);
}

static void global_disarm(struct pmu_cpu *cpu)
{
	pmu_restore_counters(cpu);
	clear_status(cpu);
	pmu_msr_write(MSR_AMD64_PERF_CNTR_GLOBAL_CTL, cpu->saved.global_control);
}

static u64 global_pause(struct pmu_cpu *cpu)
{
	u64 status;

	global_run(cpu, 0);
	status = pmu_msr_read(MSR_AMD64_PERF_CNTR_GLOBAL_STATUS);
	cpu->ack = status & (cpu->slots | GLOBAL_STATUS_LBRS_FROZEN);
	return status & cpu->slots;
}

/* An overflow does not mask AMD's interrupt, so none can be lost. */
static bool global_resume(struct pmu_cpu *cpu, u64 slots)
{
	pmu_msr_write(MSR_AMD64_PERF_CNTR_GLOBAL_STATUS_CLR, cpu->ack);
	global_run(cpu, slots);
	return false;
}

static const struct pmu_ops global_ops __initconst = {
	.encode = amd_encode,
	.find_foreign_slots = pmu_find_foreign_general,
	.arm = global_arm,
	.disarm = global_disarm,
	.run = global_run,
	.pause = global_pause,
	.resume = global_resume,
};

const char *__init amd_probe(void)
{
	union cpuid_0x80000022_ebx ebx;

	if (!boot_cpu_has(X86_FEATURE_PERFCTR_CORE))
		return "this CPU has no core performance counters (a hypervisor often hides them)";
	if (boot_cpu_data.x86 < 0x17)
		return "AMD CPUs from before Zen are not supported";

	has_global_registers = boot_cpu_has(X86_FEATURE_PERFMON_V2);
	pmu.ops = has_global_registers ? global_ops : polled_ops;
	pmu.name = has_global_registers ? "zen4" : "zen";
	pmu.polls_counters = !has_global_registers;
	pmu.late_nmis = true;
	pmu.nr_general = AMD64_NUM_COUNTERS_CORE;
	pmu.selector_msr = MSR_F15H_PERF_CTL;
	pmu.value_msr = MSR_F15H_PERF_CTR;
	pmu.msr_stride = 2;
	pmu.value_mask = BIT_ULL(COUNTER_BITS) - 1;
	pmu.max_period = pmu.value_mask / 2;

	if (has_global_registers) {
		ebx.full = cpuid_ebx(EXT_PERFMON_DEBUG_FEATURES);
		pmu.nr_general = min_t(u32, ebx.split.num_core_pmc, AMD64_NUM_COUNTERS_CORE);
		amd_lbr_probe();
	}
	return NULL;
}
