/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSTAT_REPORT_H
#define PMUSTAT_REPORT_H

#include <sys/resource.h>

#include "pmustat/plan.h"
#include "pmustat/totals.h"

/* Counts to be printed, and how. */
struct report {
	const struct options *options;
	const struct plan *plan;
	FILE *file;

	struct totals totals;
	uint64_t intervals;	    /* printed so far */
	double interval_end;	    /* with -I: seconds since counting began */
	const struct rusage *usage; /* the command's, or NULL */
};

/* Does nothing if the report is open already. */
int report_open(struct report *report, struct error *error);
int report_print(struct report *report, struct error *error);

/* For the formats. */

static inline const struct event *report_event(const struct report *report, size_t index)
{
	return &report->plan->request.list.events[index];
}

static inline uint64_t report_count(const struct report *report, size_t index, enum part part)
{
	return totals_mean(&report->totals, index, report_event(report, index)->contexts, part);
}

static inline const char *report_unit(const struct report *report, size_t index)
{
	return event_is_clock(report_event(report, index)) ? "msec" : "";
}

void format_text(const struct report *report);
void format_csv(const struct report *report, size_t index);
void format_json(const struct report *report, size_t index);

#endif
