/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_REPORT_H
#define PMUREPORT_REPORT_H

#include "pmureport/settings.h"

struct report *report_new(const struct settings *settings);

/* Reads the recording from input, and writes what the settings ask for where they say. */
int report_run(struct report *report, int input, struct error *error);

/* This takes time, and a program that is about to exit need not call it. */
void report_free(struct report *report);

#endif
