/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EVENTS_CPU_H
#define EVENTS_CPU_H

#include "util/base.h"

struct cpu_identity {
	char id[48]; /* as perf writes it: GenuineIntel-6-55-4 */
	unsigned int family;
	unsigned int model;
	bool is_intel;
	bool is_amd;
};

/* This CPU, or the one that $PMUSAMP_CPUID names. */
const struct cpu_identity *cpu_identity(void);

bool cpu_is_virtual(void);

/* PMUSAMP_CORE_*: the type of the core that the caller runs on. */
uint32_t cpu_current_core(void);

#endif
