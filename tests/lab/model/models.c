// SPDX-License-Identifier: GPL-2.0
/* The CPUs that the property lab-pmu can name. */
#include "lab.h"
#include "qemu/error-report.h"

#include "event-codes.h"

#define CORE_TYPE_SMALL 0x20
#define CORE_TYPE_BIG	0x40
/* So the guest does without page-table isolation. */
#define NO_MELTDOWN (MSR_ARCH_CAP_RDCL_NO | MSR_ARCH_CAP_MDS_NO | MSR_ARCH_CAP_TAA_NO)

static const struct lab_model gracemont = {
	.vendor = &lab_intel,
	.event_codes = { architectural_codes, gracemont_codes },
	.version = 5,
	.general = 6,
	.fixed = 3,
	.lbr = &lab_architectural_lbr,
	.pebs_format = 4,
	.split_latency = true,
	.offcore_valid = 0x3fffffffff,
	.arch_capabilities = NO_MELTDOWN,
	.core_type = CORE_TYPE_SMALL,
};

static const struct lab_model models[] = {
	{
		.name = "none",
		.vendor = &lab_intel,
	},
	{
		.name = "skylake",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes, skylake_codes, rtm_codes },
		.version = 4,
		.general = 4,
		.fixed = 3,
		.lbr = &lab_skylake_lbr,
		.pebs_format = 3,
		.tsx = true,
		.offcore_valid = 0x3fffff8fff,
		.frontend_valid = 0x7fff17,
	},
	{
		.name = "guest",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes, skylake_codes },
		.version = 2,
		.general = 4,
		.fixed = 3,
	},
	{
		.name = "guest-no-pmi",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes, skylake_codes },
		.version = 2,
		.general = 4,
		.fixed = 3,
		.never_interrupts = true,
	},
	{
		.name = "old-formats",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes },
		.version = 3,
		.general = 4,
		.fixed = 3,
		.lbr = &lab_haswell_lbr,
		.pebs_format = 2,
		.offcore_valid = 0x3fffff8fff,
	},
	{
		.name = "perfmon-v6",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes },
		.version = 6,
		.general = 8,
		.fixed = 3,
	},
	{
		.name = "icelake",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes, cove_codes, rtm_codes },
		.version = 5,
		.general = 8,
		.fixed = 4,
		.lbr = &lab_skylake_lbr,
		.pebs_format = 4,
		.tsx = true,
		.metrics = true,
		.offcore_valid = 0x3fffffbfff,
		.frontend_valid = 0x7fff17,
		.arch_capabilities = NO_MELTDOWN,
	},
	{
		.name = "sapphirerapids",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes, cove_codes, golden_cove_codes, rtm_codes },
		.version = 5,
		.general = 8,
		.fixed = 4,
		.lbr = &lab_architectural_lbr,
		.pebs_format = 4,
		.tsx = true,
		.metrics = true,
		.split_latency = true,
		.offcore_valid = 0x3fffffffff,
		.frontend_valid = 0x7fff1f,
		.arch_capabilities = NO_MELTDOWN,
	},
	{
		.name = "alderlake",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes, cove_codes, golden_cove_codes },
		.version = 5,
		.general = 8,
		.fixed = 4,
		.lbr = &lab_architectural_lbr,
		.pebs_format = 4,
		.metrics = true,
		.split_latency = true,
		.offcore_valid = 0x3fffffffff,
		.frontend_valid = 0x7fff1f,
		.arch_capabilities = NO_MELTDOWN,
		.core_type = CORE_TYPE_BIG,
		.small_core = &gracemont,
	},
	{
		.name = "zen2",
		.vendor = &lab_amd,
		.event_codes = { zen_codes },
		.version = 1,
		.general = 6,
		.extra_skid = 60,
	},
	{
		.name = "zen4",
		.vendor = &lab_amd,
		.event_codes = { zen_codes, zen4_codes },
		.version = 2,
		.general = 6,
		.extra_skid = 10,
		.lbr = &lab_amd_lbr,
	},
};

static const struct lab_model *find_model(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(models); i++)
		if (!g_strcmp0(models[i].name, name))
			return &models[i];
	error_report("-cpu needs lab-pmu=MODEL, as tests/lab/cpu-args prints it");
	exit(EXIT_FAILURE);
}

static struct lab_cpu *create_cpu(CPUX86State *env)
{
	struct lab_cpu *cpu = g_new0(struct lab_cpu, 1);

	cpu->env = env;
	cpu->model = find_model(env->lab.model_name);
	if (cpu->model->small_core && env_cpu(env)->cpu_index % 2)
		cpu->model = cpu->model->small_core;
	cpu->registers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	cpu->controls = g_ptr_array_new();
	return cpu;
}

void lab_reset(CPUX86State *env)
{
	struct lab_cpu *cpu = env->lab.cpu ?: create_cpu(env);

	env->lab.cpu = cpu;
	cpu->now = env->lab.clock;
	cpu->settled = cpu->now;
	cpu->last = (struct lab_instruction){};
	cpu->pmu = (struct lab_pmu){};
	cpu->tx_depth = 0;

	g_ptr_array_set_size(cpu->controls, 0);
	g_hash_table_remove_all(cpu->registers);
	cpu->model->vendor->add_registers(cpu);
	lab_configure(cpu);
	lab_plan(cpu);
}
