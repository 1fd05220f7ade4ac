/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_FILTER_H
#define PMUREPORT_FILTER_H

#include "pmureport/hit.h"
#include "syntax/number.h"

/* Which samples count. All zeros lets every one pass. The lists are the user's, with commas. */
struct filter {
	bool active;
	const char *event;
	const char *comms;
	const char *dsos;
	const char *symbols;
	uint32_t contexts; /* a bit for each */
	struct pid_list pids;
	struct pid_list tids;
	struct cpu_list cpus;
	uint64_t from_ns;
	uint64_t to_ns; /* 0 for the end */
};

int filter_parse_contexts(struct filter *filter, const char *text, struct error *error);
int filter_parse_time(struct filter *filter, const char *text, struct error *error);

/* Refuses a filter on something that the event's samples don't hold. */
int filter_check(const struct filter *filter, const struct recorded_event *event,
		 struct error *error);

bool filter_wants_event(const struct filter *filter, const struct recorded_event *event);
bool filter_passes(const struct filter *filter, const struct hit *hit);

#endif
