/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_PROGRESS_H
#define PMUREPORT_PROGRESS_H

#include "util/base.h"

/* A line on standard error, if that is a terminal and the work takes long enough to notice. */
struct progress {
	bool enabled;
	bool visible;
	uint64_t next_ns;
};

void progress_init(struct progress *progress, bool wanted);
void progress_show(struct progress *progress, uint64_t done, uint64_t total);
void progress_hide(struct progress *progress);

#endif
