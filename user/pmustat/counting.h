/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSTAT_COUNTING_H
#define PMUSTAT_COUNTING_H

#include "client/client.h"
#include "client/watchdog.h"
#include "pmustat/report.h"
#include "util/workload.h"

struct counting {
	struct options options;
	struct plan plan;
	struct report report;

	struct client client;
	struct watchdog watchdog;
	struct workload workload;
	int wakeup_fd;

	/* Of this run: when it began, and what has been taken from the module. */
	uint64_t started_ns;
	uint64_t taken_ns;
	struct pmusamp_count taken[PMUSAMP_MAX_EVENTS];
};

/* Counts and prints. options and plan are set, and the rest is all zeros. */
int counting_run(struct counting *counting, struct error *error);

#endif
