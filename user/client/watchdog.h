/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_WATCHDOG_H
#define CLIENT_WATCHDOG_H

#include <sys/types.h>

#include "util/message.h"

#define WATCHDOG_SYSCTL "/proc/sys/kernel/nmi_watchdog"

/* Keeps the NMI watchdog from being left off. All zeros is unguarded. */
struct watchdog {
	pid_t supervisor;
	int marker;
};

/* Sends START, and returns 0 or its negative error. */
typedef int start_fn(void *context, struct error *error);

/*
 * Calls start, and again with the watchdog paused if that is what holds the PMU. The pause lasts
 * until watchdog_release(), through any later claims.
 */
int watchdog_claim(struct watchdog *watchdog, bool uses_pmu, start_fn *start, void *context,
		   struct error *error);

/* Call once the PMU is free. Also makes up for an earlier run that couldn't. */
void watchdog_release(struct watchdog *watchdog);

#endif
