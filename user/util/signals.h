/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_SIGNALS_H
#define UTIL_SIGNALS_H

#include "util/message.h"

/*
 * Catches the signals that end a run, and SIGCHLD, and turns those of a failed write into
 * errors. Returns an eventfd that each caught signal makes readable.
 */
int signals_catch(struct error *error);

/* For a child: undoes signals_catch(), if that was called. */
void signals_restore(void);

/* The signal that asked for the end, or 0. */
int signals_ending(void);

/* Ends the process as if the signal had killed it, without a core dump. */
void die_by_signal(int number);

#endif
