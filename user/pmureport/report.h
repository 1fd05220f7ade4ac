/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_REPORT_H
#define PMUREPORT_REPORT_H

#include "pmureport/settings.h"

/* Reads the recording from input, and writes what the settings ask for where they say. */
int report_run(const struct settings *settings, int input, struct error *error);

#endif
