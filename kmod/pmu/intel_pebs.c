// SPDX-License-Identifier: GPL-2.0
/*
 * Precise events: PEBS, in Skylake's fixed format and in the adaptive one that followed.
 *
 * The CPU writes its records through the current page tables, and under page-table isolation
 * user mode's lack all ordinary kernel memory. They do have each CPU's debug store page, which
 * perf leaves alone while we hold the PMU and clears before its next use. The records go in the
 * unused part of that page.
 */
#include <linux/bitfield.h>
#include <asm/cpu_entry_area.h>
#include <asm/cpufeature.h>
#include <asm/intel_ds.h>

#include "intel.h"

#define CAPABILITY_FORMAT   GENMASK_ULL(11, 8)
#define CAPABILITY_ADAPTIVE BIT_ULL(14)

#define TUNING_CYCLES GENMASK_ULL(31, 0)
#define TUNING_FLAGS  GENMASK_ULL(39, 32) /* in the order of PERF_TXN_* */

/* EAX after an abort. */
#define ABORT_EXPLICIT BIT_ULL(0)
#define ABORT_CODE     GENMASK_ULL(31, 24)

/* Which word of a record holds what. R9 to R15 follow R8. */
struct format {
	u8 ip, counters, tsc, address, tsx_tuning;
	u8 flags, ax, bx, cx, dx, si, di, bp, sp, r8;
	u8 words;
};

static const struct format skylake_format = {
	.flags = 0,
	.ax = 2,
	.bx = 3,
	.cx = 4,
	.dx = 5,
	.si = 6,
	.di = 7,
	.bp = 8,
	.sp = 9,
	.r8 = 10,
	.counters = 18,
	.address = 19,
	.ip = 22,
	.tsx_tuning = 23,
	.tsc = 24,
	.words = 25,
};

/* With the memory and the register group. Without them, a record ends before the address. */
static const struct format adaptive_format = {
	.ip = 1,
	.counters = 2,
	.tsc = 3,
	.address = 4,
	.tsx_tuning = 7,
	.flags = 8,
	.ax = 10,
	.cx = 11,
	.dx = 12,
	.bx = 13,
	.sp = 14,
	.bp = 15,
	.si = 16,
	.di = 17,
	.r8 = 18,
	.words = 26,
};

#define BUFFER_OFFSET 512
#define BUFFER_SIZE   (PAGE_SIZE - BUFFER_OFFSET)
/* Room for what the CPU records between the end of a batch and its interrupt. */
#define SPARE_RECORDS 4

static_assert(offsetofend(struct debug_store, pebs_event_reset) <= BUFFER_OFFSET);

static unsigned int first_fixed_reset __ro_after_init;

static void *record_at(const struct pmu_cpu *cpu, unsigned int index)
{
	return (void *)cpu->debug_store + BUFFER_OFFSET + index * cpu->precise_record_size;
}

/* An abort's code is in AX, so the fields need the registers too. */
static bool has_optional_groups(const struct pmu_cpu *cpu)
{
	return cpu->setup->precise_fields || cpu->setup->precise_regs;
}

static void choose_groups(struct pmu_cpu *cpu)
{
	bool whole = has_optional_groups(cpu);

	cpu->precise_record_size = (whole ? adaptive_format.words : adaptive_format.address) *
				   sizeof(u64);
	cpu->saved.precise_groups =
		pmu_msr_swap(MSR_PEBS_DATA_CFG, whole ? PEBS_DATACFG_MEMINFO | PEBS_DATACFG_GP : 0);
}

static void pebs_arm(struct pmu_cpu *cpu)
{
	struct debug_store *store = &get_cpu_entry_area(smp_processor_id())->cpu_debug_store;
	unsigned int batch;

	cpu->saved.precise_enable = pmu_msr_swap(MSR_IA32_PEBS_ENABLE, 0);
	cpu->saved.debug_store = pmu_msr_read(MSR_IA32_DS_AREA);
	cpu->debug_store = store;
	if (intel.adaptive_pebs)
		choose_groups(cpu);
	else
		cpu->precise_record_size = skylake_format.words * sizeof(u64);

	cpu->precise_capacity = BUFFER_SIZE / cpu->precise_record_size;
	batch = cpu->setup->precise_batches ? cpu->precise_capacity - SPARE_RECORDS : 1;
	memset(store, 0, sizeof(*store));
	store->pebs_buffer_base = (unsigned long)record_at(cpu, 0);
	store->pebs_index = store->pebs_buffer_base;
	store->pebs_interrupt_threshold = (unsigned long)record_at(cpu, batch);
	store->pebs_absolute_maximum = (unsigned long)record_at(cpu, cpu->precise_capacity);
}

static void pebs_disarm(struct pmu_cpu *cpu)
{
	if (intel.adaptive_pebs)
		pmu_msr_write(MSR_PEBS_DATA_CFG, cpu->saved.precise_groups);
	pmu_msr_write(MSR_IA32_DS_AREA, cpu->saved.debug_store);
	pmu_msr_write(MSR_IA32_PEBS_ENABLE, cpu->saved.precise_enable);
	/* User mode's page tables map this page: leave no registers in it. */
	memset(cpu->debug_store, 0, sizeof(*cpu->debug_store));
}

static void pebs_permit(struct pmu_cpu *cpu, bool permitted)
{
	/* Each time, because leaving a KVM guest can load perf's null pointer. */
	if (permitted)
		pmu_msr_write(MSR_IA32_DS_AREA, (unsigned long)cpu->debug_store);
	pmu_msr_write(MSR_IA32_PEBS_ENABLE, permitted ? cpu->precise_slots : 0);
}

static void pebs_set_period(struct pmu_cpu *cpu, const struct pmu_counter *counter, u64 period)
{
	unsigned int index = counter->slot;

	if (index >= PMU_FIRST_FIXED)
		index += first_fixed_reset - PMU_FIRST_FIXED;
	cpu->debug_store->pebs_event_reset[index] = -period & pmu.value_mask;
}

static unsigned int pebs_count(const struct pmu_cpu *cpu)
{
	u64 bytes = READ_ONCE(cpu->debug_store->pebs_index) - (unsigned long)record_at(cpu, 0);

	return min_t(u64, bytes, BUFFER_SIZE) / cpu->precise_record_size;
}

static void pebs_discard(struct pmu_cpu *cpu)
{
	WRITE_ONCE(cpu->debug_store->pebs_index, (unsigned long)record_at(cpu, 0));
}

static u64 transaction_word(u64 tuning, u64 ax)
{
	u64 word = FIELD_GET(TUNING_FLAGS, tuning);

	if ((word & PERF_TXN_TRANSACTION) && (ax & ABORT_EXPLICIT))
		word |= FIELD_GET(ABORT_CODE, ax) << PERF_TXN_ABORT_SHIFT;
	return word;
}

static __always_inline void read_record(const struct pmu_setup *setup, const struct format *at,
					const u64 *words, struct pmu_precise_record *record)
{
	struct pt_regs *regs = &record->regs;

	record->slots = words[at->counters];
	record->tsc = words[at->tsc];
	regs->ip = words[at->ip];

	if (setup->precise_fields) {
		record->address = words[at->address];
		record->weight = FIELD_GET(TUNING_CYCLES, words[at->tsx_tuning]);
		record->transaction = transaction_word(words[at->tsx_tuning], words[at->ax]);
	}
	if (!setup->precise_regs)
		return;

	regs->flags = words[at->flags];
	regs->ax = words[at->ax];
	regs->bx = words[at->bx];
	regs->cx = words[at->cx];
	regs->dx = words[at->dx];
	regs->si = words[at->si];
	regs->di = words[at->di];
	regs->bp = words[at->bp];
	regs->sp = words[at->sp];
	regs->r8 = words[at->r8];
	regs->r9 = words[at->r8 + 1];
	regs->r10 = words[at->r8 + 2];
	regs->r11 = words[at->r8 + 3];
	regs->r12 = words[at->r8 + 4];
	regs->r13 = words[at->r8 + 5];
	regs->r14 = words[at->r8 + 6];
	regs->r15 = words[at->r8 + 7];
}

static void pebs_read(const struct pmu_cpu *cpu, unsigned int index,
		      struct pmu_precise_record *record)
{
	if (intel.adaptive_pebs)
		read_record(cpu->setup, &adaptive_format, record_at(cpu, index), record);
	else
		read_record(cpu->setup, &skylake_format, record_at(cpu, index), record);
}

static const struct pmu_precise_ops pebs_ops = {
	.arm = pebs_arm,
	.disarm = pebs_disarm,
	.permit = pebs_permit,
	.set_period = pebs_set_period,
	.count = pebs_count,
	.read = pebs_read,
	.discard = pebs_discard,
};

void __init intel_pebs_probe(void)
{
	u64 format = FIELD_GET(CAPABILITY_FORMAT, intel.capabilities);

	if (!boot_cpu_has(X86_FEATURE_PEBS) || !boot_cpu_has(X86_FEATURE_DTES64))
		return;

	/* KVM offers format 4 without the adaptive groups, which we refuse. */
	intel.adaptive_pebs = (format == 4 || format == 5) &&
			      (intel.capabilities & CAPABILITY_ADAPTIVE);
	first_fixed_reset = format == 4 ? MAX_PEBS_EVENTS_FMT4 : MAX_PEBS_EVENTS;
	if (intel.adaptive_pebs || (format == 3 && intel.core->has_lbr_stack))
		pmu.precise = &pebs_ops;
}
