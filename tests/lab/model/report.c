// SPDX-License-Identifier: GPL-2.0
/* CPUID, with the leaves that labstat reads. */
#include "lab.h"

#define APIC_INDEX_LVTPC 0x34

static const char *const statistic_names[STAT_COUNT] = {
	[STAT_INSTRUCTIONS] = "instructions",
	[STAT_REGISTER_READS] = "register_reads",
	[STAT_REGISTER_WRITES] = "register_writes",
	[STAT_APIC_WRITES] = "apic_writes",
	[STAT_LVTPC_WRITES] = "lvtpc_writes",
	[STAT_OVERFLOWS] = "overflows",
	[STAT_PMIS] = "pmis",
	[STAT_PMIS_LOST] = "pmis_lost",
	[STAT_PEBS_RECORDS] = "pebs_records",
	[STAT_PEBS_FAULTS] = "pebs_faults",
	[STAT_REGISTER_FAULTS] = "register_faults",
};

struct item {
	const char *name;
	uint64_t value;
};

void lab_apic_written(CPUX86State *env, int index)
{
	env->lab.cpu->statistics[STAT_APIC_WRITES]++;
	env->lab.cpu->statistics[STAT_LVTPC_WRITES] += index == APIC_INDEX_LVTPC;
}

static struct item statistic(uint32_t index)
{
	uint64_t sum = 0;
	CPUState *cs;

	if (index >= STAT_COUNT)
		return (struct item){ "" };
	CPU_FOREACH(cs) {
		struct lab_env *lab = &cpu_env(cs)->lab;

		if (index == STAT_INSTRUCTIONS)
			sum += qatomic_read(&lab->clock);
		else
			sum += qatomic_read(&lab->cpu->statistics[index]);
	}
	return (struct item){ statistic_names[index], sum };
}

static struct item control_register(uint32_t selector)
{
	CPUState *cs = qemu_get_cpu(selector >> LAB_CPU_SHIFT);
	uint32_t index = extract32(selector, 0, LAB_CPU_SHIFT);
	const struct lab_register *reg;
	const struct lab_cpu *cpu;

	if (!cs)
		return (struct item){ "" };
	cpu = cpu_env(cs)->lab.cpu;
	if (index > cpu->controls->len)
		return (struct item){ "" };
	if (index == cpu->controls->len)
		return (struct item){ "lvtpc", lab_lvtpc(cpu) };
	reg = g_ptr_array_index(cpu->controls, index);
	return (struct item){ reg->name, qatomic_read(reg->value) };
}

static struct lab_cpuid pack_name(const char *name)
{
	char text[LAB_NAME_SIZE] = {};

	g_strlcpy(text, name, sizeof(text));
	return (struct lab_cpuid){ ldl_le_p(text), ldl_le_p(text + 4), ldl_le_p(text + 8),
				   ldl_le_p(text + 12) };
}

static struct lab_cpuid pack_value(uint64_t value)
{
	return (struct lab_cpuid){ .eax = value, .ebx = value >> 32 };
}

void lab_cpuid(CPUX86State *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx)
{
	struct lab_cpuid out = { *eax, *ebx, *ecx, *edx };
	uint32_t leaf = env->regs[R_EAX], subleaf = env->regs[R_ECX];
	struct lab_cpu *cpu = env->lab.cpu;

	switch (leaf) {
	case LAB_LEAF_SIGNATURE:
		out = pack_name(LAB_SIGNATURE);
		break;
	case LAB_LEAF_STATISTIC_NAME:
		out = pack_name(statistic(subleaf).name);
		break;
	case LAB_LEAF_STATISTIC_VALUE:
		out = pack_value(statistic(subleaf).value);
		break;
	case LAB_LEAF_REGISTER_NAME:
		out = pack_name(control_register(subleaf).name);
		break;
	case LAB_LEAF_REGISTER_VALUE:
		out = pack_value(control_register(subleaf).value);
		break;
	default:
		cpu->model->vendor->cpuid(cpu, leaf, subleaf, &out);
	}
	*eax = out.eax;
	*ebx = out.ebx;
	*ecx = out.ecx;
	*edx = out.edx;
}
