/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSTAT_TOTALS_H
#define PMUSTAT_TOTALS_H

#include "syntax/event.h"

/* The ways to add up a struct pmusamp_count, in the order in which they are shown. */
enum part {
	PART_TOTAL,
	PART_TASK,
	PART_SOFTIRQ,
	PART_FIRST_VECTOR,
	PART_HARDIRQ = PART_FIRST_VECTOR + PMUSAMP_SOFTIRQ_VECTORS,
	PART_COUNT
};

/* A running mean, and the sum of squared distances from it. */
struct spread {
	double mean, squares;
};

/* The counts of one or more runs, or of an interval. All zeros is empty. */
struct totals {
	uint64_t runs;
	struct pmusamp_count sums[PMUSAMP_MAX_EVENTS];
	struct spread spreads[PMUSAMP_MAX_EVENTS][PART_COUNT];
	struct spread seconds;
};

const char *part_name(enum part part);

static inline bool part_is_vector(enum part part)
{
	return part >= PART_FIRST_VECTOR && part < PART_HARDIRQ;
}

/* Whether the part lies within an event's contexts, of which 0 means all. */
bool part_is_in(enum part part, uint32_t contexts);

/* Adds a run, which took the events' counts from before to after. */
void totals_add(struct totals *totals, const struct event_list *list,
		const struct pmusamp_count *before, const struct pmusamp_count *after, uint64_t ns);

/* A part's mean over the runs. Rounding keeps each whole the exact sum of its parts. */
uint64_t totals_mean(const struct totals *totals, size_t event, uint32_t contexts, enum part part);

/* The standard error of a mean of several runs, and the same in percent of the mean. */
double spread_error(const struct spread *spread, uint64_t runs);
double spread_percent(const struct spread *spread, uint64_t runs);

#endif
