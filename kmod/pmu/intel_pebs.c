// SPDX-License-Identifier: GPL-2.0
/*
 * Precise events: PEBS, format 3.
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
#include "msr.h"

#define CAPABILITY_FORMAT GENMASK_ULL(11, 8)

#define TUNING_CYCLES GENMASK_ULL(31, 0)
#define TUNING_FLAGS  GENMASK_ULL(39, 32) /* in the order of PERF_TXN_* */

/* EAX after an abort. */
#define ABORT_EXPLICIT BIT_ULL(0)
#define ABORT_CODE     GENMASK_ULL(31, 24)

struct pebs_record {
	u64 flags, next_ip;
	u64 ax, bx, cx, dx, si, di, bp, sp;
	u64 r8, r9, r10, r11, r12, r13, r14, r15;
	u64 counters;
	u64 address, source, latency;
	u64 ip;
	u64 tsx_tuning;
	u64 tsc;
};

#define BUFFER_OFFSET 512
#define CAPACITY      ((PAGE_SIZE - BUFFER_OFFSET) / sizeof(struct pebs_record))
/* The rest is for what the CPU records before the interrupt arrives. */
#define BATCH (CAPACITY - 4)

static_assert(offsetofend(struct debug_store, pebs_event_reset) <= BUFFER_OFFSET);

static struct pebs_record *buffer(const struct pmu_cpu *cpu)
{
	return (void *)cpu->debug_store + BUFFER_OFFSET;
}

static void pebs_arm(struct pmu_cpu *cpu)
{
	struct debug_store *store = &get_cpu_entry_area(smp_processor_id())->cpu_debug_store;
	unsigned int threshold = cpu->setup->precise_batches ? BATCH : 1;

	cpu->saved.precise_enable = pmu_msr_swap(MSR_IA32_PEBS_ENABLE, 0);
	cpu->saved.debug_store = pmu_msr_read(MSR_IA32_DS_AREA);
	cpu->debug_store = store;

	memset(store, 0, sizeof(*store));
	store->pebs_buffer_base = (unsigned long)buffer(cpu);
	store->pebs_index = store->pebs_buffer_base;
	store->pebs_interrupt_threshold = (unsigned long)(buffer(cpu) + threshold);
	store->pebs_absolute_maximum = (unsigned long)(buffer(cpu) + CAPACITY);
}

static void pebs_disarm(struct pmu_cpu *cpu)
{
	pmu_msr_write(MSR_IA32_PEBS_ENABLE, cpu->saved.precise_enable);
	pmu_msr_write(MSR_IA32_DS_AREA, cpu->saved.debug_store);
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
	cpu->debug_store->pebs_event_reset[counter->slot] = -period & pmu.value_mask;
}

static unsigned int pebs_count(const struct pmu_cpu *cpu)
{
	u64 bytes = READ_ONCE(cpu->debug_store->pebs_index) - (unsigned long)buffer(cpu);

	return min_t(u64, bytes / sizeof(struct pebs_record), CAPACITY);
}

static void pebs_discard(struct pmu_cpu *cpu)
{
	WRITE_ONCE(cpu->debug_store->pebs_index, (unsigned long)buffer(cpu));
}

static u64 transaction_word(u64 tuning, u64 ax)
{
	u64 word = FIELD_GET(TUNING_FLAGS, tuning);

	if ((word & PERF_TXN_TRANSACTION) && (ax & ABORT_EXPLICIT))
		word |= FIELD_GET(ABORT_CODE, ax) << PERF_TXN_ABORT_SHIFT;
	return word;
}

static void copy_regs(struct pt_regs *regs, const struct pebs_record *pebs)
{
	regs->flags = pebs->flags;
	regs->ax = pebs->ax;
	regs->bx = pebs->bx;
	regs->cx = pebs->cx;
	regs->dx = pebs->dx;
	regs->si = pebs->si;
	regs->di = pebs->di;
	regs->bp = pebs->bp;
	regs->sp = pebs->sp;
	regs->r8 = pebs->r8;
	regs->r9 = pebs->r9;
	regs->r10 = pebs->r10;
	regs->r11 = pebs->r11;
	regs->r12 = pebs->r12;
	regs->r13 = pebs->r13;
	regs->r14 = pebs->r14;
	regs->r15 = pebs->r15;
}

static void pebs_read(const struct pmu_cpu *cpu, unsigned int index,
		      struct pmu_precise_record *record)
{
	const struct pebs_record *pebs = buffer(cpu) + index;

	record->slots = pebs->counters;
	record->tsc = pebs->tsc;
	record->address = pebs->address;
	record->weight = FIELD_GET(TUNING_CYCLES, pebs->tsx_tuning);
	record->transaction = transaction_word(pebs->tsx_tuning, pebs->ax);
	record->regs.ip = pebs->ip;
	if (cpu->setup->precise_regs)
		copy_regs(&record->regs, pebs);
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
	if (intel.core == INTEL_CORE_SKYLAKE && boot_cpu_has(X86_FEATURE_PEBS) &&
	    boot_cpu_has(X86_FEATURE_DTES64) &&
	    FIELD_GET(CAPABILITY_FORMAT, intel.capabilities) == 3)
		pmu.precise = &pebs_ops;
}
