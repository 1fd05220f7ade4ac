/* SPDX-License-Identifier: GPL-2.0 */
/* What qemu-hooks.patch calls. All of QEMU's x86 code includes this, so a change rebuilds it. */
#ifndef LAB_HOOKS_H
#define LAB_HOOKS_H

struct CPUArchState;

/* The part of the model that translated code uses directly. */
struct lab_env {
	uint64_t clock;	   /* instructions executed, counting all of the running block */
	uint64_t deadline; /* a block that takes the clock this far calls the model first */
	uint32_t tb_flags;
	char *model_name;
	struct lab_cpu *cpu;
};

/* Power-on or resume. INIT leaves the PMU alone. */
void lab_reset(struct CPUArchState *env);
/* The running block was left with this many instructions not done. */
void lab_unwind(struct CPUArchState *env, int instructions);
/* Called before any interrupt or exception is delivered. Returns true to suppress it. */
bool lab_interrupt(struct CPUArchState *env, bool external);
/* These two return false for a register that is none of the model's business. */
bool lab_rdmsr(struct CPUArchState *env, uintptr_t retaddr);
bool lab_wrmsr(struct CPUArchState *env, uint64_t value, uintptr_t retaddr);
/* Amends QEMU's answer to the CPUID instruction. */
void lab_cpuid(struct CPUArchState *env, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
	       uint32_t *edx);
void lab_apic_written(struct CPUArchState *env, int index);

#endif
