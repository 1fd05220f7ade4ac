// SPDX-License-Identifier: GPL-2.0
/* The PMU's registers on every CPU, one "CPU NAME INDEX VALUE" a line. */
#include <linux/cpu.h>
#include <linux/smp.h>

#include <asm/msr.h>

#include "jobs.h"

struct msr_range {
	const char *name;
	u32 first;
	unsigned int count;
};

static const struct msr_range ranges[] = {
	{ "EVTSEL", MSR_P6_EVNTSEL0, 8 },
	{ "COUNTER", MSR_IA32_PERFCTR0, 8 },
	{ "FIXED_COUNTER", MSR_CORE_PERF_FIXED_CTR0, 4 },
	{ "FIXED_CTRL", MSR_CORE_PERF_FIXED_CTR_CTRL, 1 },
	{ "GLOBAL_STATUS", MSR_CORE_PERF_GLOBAL_STATUS, 1 },
	{ "GLOBAL_CTRL", MSR_CORE_PERF_GLOBAL_CTRL, 1 },
	{ "DEBUGCTL", MSR_IA32_DEBUGCTLMSR, 1 },
	{ "LBR_SELECT", MSR_LBR_SELECT, 1 },
	{ "PEBS_ENABLE", MSR_IA32_PEBS_ENABLE, 1 },
	{ "DS_AREA", MSR_IA32_DS_AREA, 1 },
};

static void show_this_cpu(void *file)
{
	for (const struct msr_range *range = ranges; range < ranges + ARRAY_SIZE(ranges); range++) {
		u32 low, high;

		for (int i = 0; i < range->count && !rdmsr_safe(range->first + i, &low, &high); i++)
			seq_printf(file, "%d %s %d %llx\n", smp_processor_id(), range->name, i,
				   (u64)high << 32 | low);
	}
}

int test_msrs_show(struct seq_file *file, void *unused)
{
	int cpu;

	cpus_read_lock();
	for_each_online_cpu(cpu)
		smp_call_function_single(cpu, show_this_cpu, file, true);
	cpus_read_unlock();
	return 0;
}
