/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording will do: checked, and decided before the first overflow. */
#ifndef PMUSAMP_PLAN_H
#define PMUSAMP_PLAN_H

#include <linux/cgroup.h>
#include <linux/cpumask.h>
#include <uapi/pmusamp.h>

#include "branch_filter.h"
#include "pmu/pmu.h"
#include "request.h"

#define PLAN_MAX_SOURCES PMU_MAX_COUNTERS

/* The most evenly spread kind of precise event needs this long a period. */
#define MIN_EVEN_PERIOD 128

/* Where an overflow happened, as one bit. User mode is always task context. */
#define PLACE_KERNEL(context) BIT(context)
#define PLACE_USER	      BIT(PMUSAMP_CONTEXT_COUNT)

struct event {
	const struct event *next; /* on the same source */
	u32 id;
	u32 places;
	u32 max_size;
	u32 user_stack;
	bool is_plain; /* no optional field, and the kernel's own pids and clock */
	u64 fields;
	u64 regs, user_regs;
	struct cgroup *cgroup;
	struct branch_filter branches;
};

/* A counter or clock, and the events that share it. */
struct source {
	struct pmu_event what;
	u8 requested_levels;
	u64 period;
	u32 frequency;
	const struct event *events;
};

struct plan {
	u32 flags; /* PMUSAMP_START_* */
	u32 ring_pages;
	u32 max_stack;
	struct pid_namespace *pid_ns; /* NULL for the initial one */
	u64 (*clock)(void);	      /* NULL for CLOCK_MONOTONIC */
	bool per_task;
	bool per_cgroup; /* every event has one */
	bool names_symbols;
	bool has_counters, has_clocks, has_precise;
	bool needs_running_time; /* to steer a period, or to count it */
	struct branch_machine machine;
	u32 cut_contexts; /* those whose samples need their stacks cut where they begin */
	struct pmu_setup pmu;
	unsigned int nr_events, nr_sources;
	struct event events[PMUSAMP_MAX_EVENTS];
	struct source sources[PLAN_MAX_SOURCES];
	struct cpumask cpus;
};

static inline bool source_is_clock(const struct source *source)
{
	return source->what.type == PERF_TYPE_SOFTWARE;
}

static inline bool plan_only_counts(const struct plan *plan)
{
	return plan->flags & PMUSAMP_START_COUNT;
}

/* With preemption off, which keeps the task's cgroups from being freed. */
static inline bool event_matches_cgroup(const struct event *event, struct task_struct *task)
{
	return likely(!event->cgroup) || task_under_cgroup_hierarchy(task, event->cgroup);
}

/* Records give pids, and kernel symbols, as the calling task may see them. */
struct plan *plan_create(void);
void plan_free(struct plan *plan);

int plan_set_clock(struct plan *plan, u32 clock_id, struct refusal *refusal);
int plan_add_event(struct plan *plan, const struct event_request *request, struct refusal *refusal);
int plan_finish(struct plan *plan, struct refusal *refusal);

#endif
