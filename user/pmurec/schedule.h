/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_SCHEDULE_H
#define PMUREC_SCHEDULE_H

#include "util/message.h"

#define SCHEDULE_MAX_RANGES 64

/* When to sample, counted from the recording's start. All zeros is "always". */
struct schedule {
	struct {
		uint64_t start_ns, end_ns;
	} ranges[SCHEDULE_MAX_RANGES];
	size_t count;
};

/* The argument of -D, in milliseconds: a delay, or ranges as in "10-20,30-40". */
int schedule_parse(struct schedule *schedule, const char *text, struct error *error);

/* Also gives the milliseconds until the answer changes, or -1 if it never does. */
bool schedule_is_on(const struct schedule *schedule, uint64_t elapsed_ns, int *timeout);

/* How much of the elapsed time was to be sampled. */
uint64_t schedule_sampled_ns(const struct schedule *schedule, uint64_t elapsed_ns);

#endif
