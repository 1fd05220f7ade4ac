/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_PROFILE_H
#define PMUREPORT_PROFILE_H

#include "pmureport/histogram.h"
#include "pmureport/settings.h"
#include "symbols/stack.h"

/* The sums for one event, or for events that differ only in context. */
struct profile {
	GPtrArray *events;
	const struct perf_event_attr *attr;
	uint32_t contexts_named; /* 0 if all are */
	uint32_t contexts_measurable;

	uint64_t samples_seen; /* before the filters */
	uint64_t samples;
	uint64_t weight; /* the sum of their periods */
	uint64_t samples_by_context[PMUSAMP_CONTEXT_COUNT];
	uint64_t weight_by_context[PMUSAMP_CONTEXT_COUNT];
	uint64_t branch_entries;

	uint64_t traces_weight;
	struct histogram traces; /* by struct trace */
	struct histogram branches;
	struct histogram registers;
	struct histogram aborts;
};

/* All that is kept of a recording's samples. */
struct profiles {
	const struct settings *settings;
	const struct description *description;
	const struct catalog *catalog;
	unsigned int keeps;
	GPtrArray *all;
	GPtrArray *by_event;
	uint64_t first_ns;
	uint64_t last_ns;

	struct stack *stack;
	struct trace *trace;
};

void profiles_init(struct profiles *profiles, const struct settings *settings,
		   const struct catalog *catalog, struct stack *stack);
void profiles_free(struct profiles *profiles);

/* Gives each event described so far its profile. */
void profiles_update(struct profiles *profiles);

void profiles_add(struct profiles *profiles, const struct hit *hit, bool passes_filters);

uint64_t profiles_duration_ns(const struct profiles *profiles);

static inline const struct profile *profile_at(const struct profiles *profiles, size_t index)
{
	return profiles->all->pdata[index];
}

/* The caller frees it. */
char *profile_name(const struct profile *profile);

uint64_t profile_lost(const struct profile *profile);

/* Why the profile can say nothing of a context; NULL if it can. */
const char *profile_context_absence(const struct profile *profile, unsigned int context);

/* Whether a context deserves a column: the unknown one only if some sample has it. */
bool profile_shows_context(const struct profile *profile, unsigned int context);

static inline double percent_of(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * part / whole : 0;
}

#endif
