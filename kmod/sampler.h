/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's part of a recording. */
#ifndef PMUSAMP_SAMPLER_H
#define PMUSAMP_SAMPLER_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/percpu.h>

#include "budget.h"
#include "period.h"
#include "plan.h"
#include "ring.h"

/* A ring has one writer, so each context that can interrupt another has its own. */
enum ring_kind {
	RING_SIDEBAND, /* written with interrupts off; apart, so that no flood of samples evicts it */
	RING_CLOCK,    /* written by timers */
	RING_COUNTER, /* written by the NMI handler, and by precise_flush() */
	RING_KINDS
};

/* One overflow, and what is known about it. */
struct hit {
	struct pt_regs *regs;			  /* at the interrupt */
	const struct pt_regs *event_regs;	  /* the same, or a precise record's */
	const struct pmu_precise_record *precise; /* set only for a precise event */
	u64 time;
	u32 place; /* 0 if no event wants it */
	u32 context;
	u16 misc; /* PERF_RECORD_MISC_* */
};

/* A source on one CPU. */
struct counter {
	const struct source *source;
	const struct event *events; /* the source's, one load nearer */
	struct ring *ring;
	u64 overflows;
	u32 records; /* precise ones, in the drain under way */
	struct period period;
	union {
		struct pmu_counter hardware; /* without an event on a core of the wrong type */
		struct {
			struct hrtimer timer;
			bool ticking;
		} clock;
	};

	/* When only counting. */
	u64 settled;
	struct pmusamp_count count;
};

/* Only its own CPU changes a sampler, apart from the rings' tails and lost_reported. */
struct sampler {
	const struct plan *plan;
	unsigned int cpu;

	/* Counting needs all four of armed, enabled, on_target and !throttled. */
	bool armed;
	bool enabled;
	bool on_target;
	bool throttled;
	bool counting;
	bool owns_pmu; /* the NMI handler may touch the registers */
	bool cuts_branches;
	bool has_vcpu; /* the running task may enter a KVM guest */
	bool precise_permitted;
	bool flushing;		     /* precise_flush() is running */
	bool in_softirq, in_hardirq; /* as the last hooks said */
	u8 softirq_vector;
	u8 strays_expected; /* NMIs that may still come for overflows already served */
	u64 strays_until, served_one_at;
	const struct task_struct *calls_of; /* whose call stack the branch records hold */
	struct decode_cache *decode_cache;
	struct rule_cache *unwind_cache;
	u64 running_slots; /* written before the hardware: an NMI restores from it */
	u64 last_nmi_ip;
	struct hit nmi_hit; /* on the stack, each NMI would pay to clear and guard it */

	/* Time that does not count towards a frequency. */
	u64 stopped_ns, stopped_at;
	/* When the precise records were last read, by both clocks. */
	u64 drained_ns, drained_tsc;
	u64 min_timer_latency;

	struct budget budget;
	u32 interrupt_tsc;
	u64 throttled_at;
	struct irq_work throttle_work;
	struct hrtimer throttle_timer;

	struct pmu_cpu pmu;
	struct counter counters[PLAN_MAX_SOURCES];
	struct ring rings[RING_KINDS];

	struct pmusamp_health health;
	struct pmusamp_tally tallies[PMUSAMP_MAX_EVENTS]; /* their overflows are in the counters */
	u64 lost_reported[PMUSAMP_MAX_EVENTS];

	char path[PATH_MAX]; /* scratch, for mappings.c */
};

/* NULL unless the CPU has been online during this recording. */
DECLARE_PER_CPU(struct sampler *, samplers);

static __always_inline struct sampler *this_sampler(void)
{
	return this_cpu_read(samplers);
}

static inline struct sampler *sampler_of(unsigned int cpu)
{
	/* Pairs with the store in cpus.c that publishes it. */
	return smp_load_acquire(per_cpu_ptr(&samplers, cpu));
}

static __always_inline struct counter *counter_of(struct pmu_counter *hardware)
{
	return container_of(hardware, struct counter, hardware);
}

/* On @cpu, in a task bound to it. */
struct sampler *sampler_create(const struct plan *plan, unsigned int cpu);
void sampler_free(struct sampler *sampler);

/* On the sampler's CPU, in a task bound to it. */
int sampler_arm(struct sampler *sampler, struct refusal *refusal);
void sampler_disarm(struct sampler *sampler);

/* On the sampler's CPU, with interrupts off: starts or stops counting, as its state now asks. */
void sampler_update(struct sampler *sampler);

/* Any CPU. Adds this sampler's counts to @tallies and @health. */
void sampler_add_counts(const struct sampler *sampler, struct pmusamp_tally *tallies,
			struct pmusamp_health *health);

#endif
