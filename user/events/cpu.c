// SPDX-License-Identifier: GPL-2.0
#include "events/cpu.h"

#include <cpuid.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "uapi/pmusamp.h"

#define LEAF_CORE_TYPE 0x1a
#define CORE_TYPE_ATOM 0x20
#define ECX_HYPERVISOR (1U << 31)

struct leaf {
	unsigned int eax, ebx, ecx, edx;
};

/* All zeros if the CPU lacks it. */
static struct leaf read_leaf(unsigned int number)
{
	struct leaf leaf = {};

	__get_cpuid_count(number, 0, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
	return leaf;
}

static void read_id(char *id, size_t size)
{
	struct leaf vendor = read_leaf(0);
	unsigned int signature = read_leaf(1).eax;
	unsigned int family = signature >> 8 & 0xf;
	unsigned int model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);

	if (family == 0xf)
		family += signature >> 20 & 0xff;
	snprintf(id, size, "%.4s%.4s%.4s-%u-%X-%X", (char *)&vendor.ebx, (char *)&vendor.edx,
		 (char *)&vendor.ecx, family, model, signature & 0xf);
}

const struct cpu_identity *cpu_identity(void)
{
	static struct cpu_identity cpu;
	const char *chosen;
	char *numbers;

	if (cpu.id[0])
		return &cpu;

	chosen = secure_getenv("PMUSAMP_CPUID");
	if (chosen && *chosen)
		snprintf(cpu.id, sizeof(cpu.id), "%s", chosen);
	else
		read_id(cpu.id, sizeof(cpu.id));

	cpu.is_intel = !strncmp(cpu.id, "GenuineIntel-", strlen("GenuineIntel-"));
	cpu.is_amd = !strncmp(cpu.id, "AuthenticAMD-", strlen("AuthenticAMD-"));
	numbers = strchr(cpu.id, '-');
	if (numbers) {
		cpu.family = strtoul(numbers + 1, &numbers, 10);
		cpu.model = *numbers ? strtoul(numbers + 1, NULL, 16) : 0;
	}
	return &cpu;
}

bool cpu_is_virtual(void)
{
	return read_leaf(1).ecx & ECX_HYPERVISOR;
}

uint32_t cpu_current_core(void)
{
	return read_leaf(LEAF_CORE_TYPE).eax >> 24 == CORE_TYPE_ATOM ? PMUSAMP_CORE_EFFICIENCY :
								       PMUSAMP_CORE_PERFORMANCE;
}
