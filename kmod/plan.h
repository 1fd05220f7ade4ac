/* SPDX-License-Identifier: GPL-2.0 */
/* What a recording will do: checked, and decided before the first overflow. */
#ifndef PMUSAMP_PLAN_H
#define PMUSAMP_PLAN_H

#include <linux/cpumask.h>
#include <uapi/pmusamp.h>

#include "branch_filter.h"
#include "pmu/pmu.h"
#include "refusal.h"

#define PLAN_MAX_SOURCES PMU_MAX_COUNTERS

#define LEVELS_BOTH    (PMUSAMP_LEVEL_USER | PMUSAMP_LEVEL_KERNEL)
#define CONTEXTS_NAMED (BIT(PMUSAMP_CONTEXT_UNKNOWN) - 1)

/* Where an overflow happened, as one bit. User mode is always task context. */
#define PLACE_KERNEL(context) BIT(context)
#define PLACE_USER	      BIT(PMUSAMP_CONTEXT_COUNT)

/* An event as the recorder sent it; see enum pmusamp_event_attr. What is absent is 0. */
struct event_request {
	u64 config, period, fields, branches, regs;
	u32 type, frequency, levels, contexts;
	u8 precise;
};

struct event {
	const struct event *next; /* on the same source */
	u32 id;
	u32 places;
	u32 max_size;
	u64 fields;
	u64 regs;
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
	bool per_task;
	bool has_counters, has_clocks, has_precise, has_frequency;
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

/* Records give pids as the calling task sees them. */
struct plan *plan_create(void);
void plan_free(struct plan *plan);

int plan_add_event(struct plan *plan, const struct event_request *request, struct refusal *refusal);
int plan_finish(struct plan *plan, struct refusal *refusal);

#endif
