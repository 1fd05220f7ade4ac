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
	unsigned int step;
};

static const struct msr_range intel_ranges[] = {
	{ "EVTSEL", MSR_P6_EVNTSEL0, 8, 1 },
	{ "COUNTER", MSR_IA32_PERFCTR0, 8, 1 },
	{ "FIXED_COUNTER", MSR_CORE_PERF_FIXED_CTR0, 4, 1 },
	{ "FIXED_CTRL", MSR_CORE_PERF_FIXED_CTR_CTRL, 1 },
	{ "GLOBAL_STATUS", MSR_CORE_PERF_GLOBAL_STATUS, 1 },
	{ "GLOBAL_CTRL", MSR_CORE_PERF_GLOBAL_CTRL, 1 },
	{ "DEBUGCTL", MSR_IA32_DEBUGCTLMSR, 1 },
	{ "LBR_SELECT", MSR_LBR_SELECT, 1 },
	{ "LBR_CTL", MSR_ARCH_LBR_CTL, 1 },
	{ "PEBS_ENABLE", MSR_IA32_PEBS_ENABLE, 1 },
	{ "DS_AREA", MSR_IA32_DS_AREA, 1 },
	{}
};

/* Selectors and counters alternate. */
static const struct msr_range amd_ranges[] = { { "EVTSEL", MSR_F15H_PERF_CTL, 6, 2 },
					       { "COUNTER", MSR_F15H_PERF_CTR, 6, 2 },
					       { "GLOBAL_STATUS", MSR_AMD64_PERF_CNTR_GLOBAL_STATUS,
						 1 },
					       { "GLOBAL_CTRL", MSR_AMD64_PERF_CNTR_GLOBAL_CTL, 1 },
					       { "DEBUGCTL", MSR_IA32_DEBUGCTLMSR, 1 },
					       { "DEBUG_EXTENSION", MSR_AMD_DBG_EXTN_CFG, 1 },
					       { "LBR_SELECT", MSR_AMD64_LBR_SELECT, 1 },
					       {} };

static void show_range(struct seq_file *file, const struct msr_range *range)
{
	u32 low, high;

	for (int i = 0; i < range->count; i++)
		if (!rdmsr_safe(range->first + i * range->step, &low, &high))
			seq_printf(file, "%d %s %d %llx\n", smp_processor_id(), range->name, i,
				   (u64)high << 32 | low);
}

static void show_this_cpu(void *file)
{
	bool amd = boot_cpu_data.x86_vendor == X86_VENDOR_AMD;

	for (const struct msr_range *range = amd ? amd_ranges : intel_ranges; range->name; range++)
		show_range(file, range);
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
