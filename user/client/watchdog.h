/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_WATCHDOG_H
#define CLIENT_WATCHDOG_H

#include <sys/types.h>

#include "util/base.h"

#define WATCHDOG_SYSCTL "/proc/sys/kernel/nmi_watchdog"

/* Keeps the NMI watchdog from being left off. All zeros is unguarded. */
struct watchdog {
	pid_t supervisor;
	int marker;
};

/* Call before claiming the PMU. Without the right to switch the watchdog it does nothing. */
void watchdog_guard(struct watchdog *watchdog);

bool watchdog_is_on(void);

/* Turns the watchdog off until watchdog_release(). Fails if it is unguarded. */
int watchdog_pause(struct watchdog *watchdog);

/* Call once the PMU is free. Also makes up for an earlier run that couldn't. */
void watchdog_release(struct watchdog *watchdog);

#endif
