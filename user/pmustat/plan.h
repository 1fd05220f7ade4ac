/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSTAT_PLAN_H
#define PMUSTAT_PLAN_H

#include "pmustat/options.h"

struct plan {
	struct request request;
	size_t shown;	     /* how many of the events are printed */
	bool counts_command; /* or else a command only sets the duration */
};

/* Makes the request that the options mean, or refuses those that no machine could meet. */
int plan_make(struct plan *plan, const struct options *options, struct error *error);

/* Settles what was left to the machine, and refuses what it lacks. */
int plan_fit(struct plan *plan, const struct options *options, const struct machine *machine,
	     struct error *error);

/* The index of an event that counts time, or -1. */
int plan_find_clock(const struct plan *plan);

#endif
