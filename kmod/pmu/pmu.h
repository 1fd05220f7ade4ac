/* SPDX-License-Identifier: GPL-2.0 */
/* The hardware, as the rest of the module sees it. Only this directory knows an MSR. */
#ifndef PMUSAMP_PMU_H
#define PMUSAMP_PMU_H

#include <linux/bits.h>
#include <linux/types.h>
#include <asm/ptrace.h>
#include <uapi/pmusamp.h>

#include "branch_class.h"
#include "msr.h"
#include "refusal.h"

#define PMU_MAX_COUNTERS 12
#define PMU_MAX_BRANCHES 32

/* A counter's slot is its bit in these masks: general counters from 0, fixed ones from 32. */
#define PMU_FIRST_FIXED 32
#define PMU_MAX_FIXED	3 /* the fourth counts top-down slots, which cannot be sampled alone */
/* With the slots that overflowed: precise records are waiting. */
#define PMU_PRECISE_PENDING BIT_ULL(62)

/* What one counter counts. */
struct pmu_event {
	u64 config;
	u64 efficiency_config; /* the same, except on a hybrid CPU */
	u32 type;
	u8 cores;
	u8 levels;
	u8 precise;
};

struct pmu_counter {
	const struct pmu_event *event;
	u64 selector;
	u64 allowed_slots;
	u64 slot_bit;
	u32 slot;
	u32 value_msr;
	u32 rdpmc_index;
	u64 polled; /* the value that pause() saw, where it has to read them */
	u64 saved_selector, saved_value;
};

/* What a recording needs of each CPU, besides its counters. */
struct pmu_setup {
	u32 branch_kinds; /* BRANCH_KIND_*; 0 for no branch records */
	u8 branch_levels;
	bool call_stack;
	bool only_counts;     /* no interrupts */
	bool precise_fields;  /* address, weight or transaction */
	bool precise_batches; /* one interrupt for many precise records */
	bool precise_regs;
};

struct pmu_cpu {
	const struct pmu_setup *setup;
	u8 core; /* PMUSAMP_CORE_* */
	unsigned int nr_counters;
	struct pmu_counter *counters[PMU_MAX_COUNTERS];
	struct pmu_counter *by_slot[PMU_FIRST_FIXED + PMU_MAX_FIXED];
	u64 slots; /* all of ours */
	u64 precise_slots;
	u64 foreign_slots;  /* found running, for firmware; left running */
	u64 watched_status; /* the status bits that ask for work */
	u64 ack;	    /* the status bits that pause() saw and resume() must clear */
	bool counts_kernel;
	bool unmasks_early;
	struct debug_store *debug_store;
	u32 precise_record_size, precise_capacity;
	struct {
		u64 global_control, fixed_control;
		u64 debug_control, branch_select, branch_enable;
		u64 debug_store, precise_enable, precise_groups;
		u32 lvtpc;
	} saved;
};

struct pmu_precise_record {
	u64 slots; /* the counters that it belongs to */
	u64 tsc;
	u64 address, weight, transaction;
	struct pt_regs regs; /* only ip unless precise_regs; never cs or ss */
};

/* What a read found, which spares most stacks a second pass. */
struct pmu_branches {
	size_t count;
	u64 flags; /* any that a branch may have, and PMU_BRANCHES_TOUCH_KERNEL */
};

#define PMU_BRANCHES_TOUCH_KERNEL BIT_ULL(63)

/* @addresses has every kernel address among them ORed in. */
static __always_inline struct pmu_branches pmu_branches_found(size_t count, u64 flags,
							      u64 addresses)
{
	if (unlikely(is_kernel_address(addresses)))
		flags |= PMU_BRANCHES_TOUCH_KERNEL;
	return (struct pmu_branches){ count, flags };
}

/* All of these run on the CPU in question, with interrupts off. */
struct pmu_branch_ops {
	void (*arm)(struct pmu_cpu *cpu);
	void (*disarm)(struct pmu_cpu *cpu);
	/* Newest first, back to the last cut, with only these flags. Not while they can change. */
	struct pmu_branches (*read)(struct branch *branches, u64 flags);
	/* Hides every branch so far. Interrupts may be on. */
	void (*cut)(void);
	/* Turns recording on again, if a debug exception can have turned it off. */
	void (*revive)(void);
	/* In call-stack mode: makes these all the calls that there are. */
	void (*write)(const struct branch *calls, unsigned int count);
};

struct pmu_precise_ops {
	void (*arm)(struct pmu_cpu *cpu);
	void (*disarm)(struct pmu_cpu *cpu);
	/* Whether the CPU may write records to memory; it may not after arm(). */
	void (*permit)(struct pmu_cpu *cpu, bool permitted);
	/* The period that the counter reloads itself with. */
	void (*set_period)(struct pmu_cpu *cpu, const struct pmu_counter *counter, u64 period);
	/* The number of records waiting. May be asked of another CPU, as a hint. */
	unsigned int (*count)(const struct pmu_cpu *cpu);
	void (*read)(const struct pmu_cpu *cpu, unsigned int index,
		     struct pmu_precise_record *record);
	void (*discard)(struct pmu_cpu *cpu);
};

struct pmu_ops {
	/* Sets selector and allowed_slots from the counter's event. */
	int (*encode)(const struct pmu_cpu *cpu, struct pmu_counter *counter,
		      struct refusal *refusal);
	u64 (*find_foreign_slots)(void);
	/* Saves the registers and programs the counters, stopped; and the reverse. */
	void (*arm)(struct pmu_cpu *cpu);
	void (*disarm)(struct pmu_cpu *cpu);
	/* Makes exactly these slots count. */
	void (*run)(struct pmu_cpu *cpu, u64 slots);
	/*
	 * Stops all counters, if one write can. Returns the slots that have overflowed, and
	 * PMU_PRECISE_PENDING.
	 */
	u64 (*pause)(struct pmu_cpu *cpu);
	/*
	 * Acknowledges what pause() returned, and runs @slots. Returns true if there has been
	 * another overflow since, whose interrupt may be lost.
	 */
	bool (*resume)(struct pmu_cpu *cpu, u64 slots);
};

struct pmu_hardware {
	struct pmu_ops ops;
	const struct pmu_branch_ops *branch;   /* NULL without PMUSAMP_F_BRANCHES */
	const struct pmu_precise_ops *precise; /* NULL without PMUSAMP_F_PRECISE */
	const char *name;
	const char *missing; /* why there are no counters to drive */
	u32 features;
	u32 nr_general, nr_fixed, branch_depth;
	u32 selector_msr, value_msr; /* of the first general counter, as the kernel reserves them */
	u32 msr_stride;
	u64 value_mask;
	u64 min_period, max_period; /* the first is 0 unless an erratum demands one */
	bool polls_counters;	    /* there is no status register: pause() reads each counter */
	bool late_nmis;		    /* an overflow's NMI may come after another NMI has served it */
	bool fuses_branches;	    /* a branch may be recorded at the instruction before it */
};

extern struct pmu_hardware pmu;

/* The two operations of every NMI, without a retpoline. */
DECLARE_STATIC_CALL(pmu_pause, *pmu.ops.pause);
DECLARE_STATIC_CALL(pmu_resume, *pmu.ops.resume);

void pmu_probe(void);

/* The type of the core that this runs on. */
u8 pmu_this_core(void);

/* Process context. Keeps perf off the PMU, or fails with -EBUSY. */
int pmu_claim(void);
void pmu_release(void);

/* On the CPU in question, with interrupts off. On failure *@culprit is a counter's index. */
int pmu_arm(struct pmu_cpu *cpu, unsigned int *culprit, struct refusal *refusal);
void pmu_disarm(struct pmu_cpu *cpu);

/* Makes a counter overflow after @events. */
static __always_inline void pmu_load(const struct pmu_counter *counter, u64 events)
{
	pmu_msr_write(counter->value_msr, -events & pmu.value_mask);
}

static __always_inline u64 pmu_read(const struct pmu_counter *counter)
{
	return pmu_rdpmc(counter->rdpmc_index) & pmu.value_mask;
}

/* After pause(): the events since the counter overflowed. */
static __always_inline u64 pmu_overshoot(const struct pmu_counter *counter)
{
	return pmu.polls_counters ? counter->polled : pmu_read(counter);
}

/* A counter runs up from a negative value. */
static __always_inline bool pmu_is_wrapped(u64 value)
{
	return value <= pmu.value_mask / 2;
}

/* The slots whose counters show an overflow, whatever a status register may say. */
u64 pmu_poll(struct pmu_cpu *cpu);

#endif
