// SPDX-License-Identifier: GPL-2.0
#include "pmureport/progress.h"

#include <unistd.h>

#include "perfdata/read/input.h"

#define FIRST_DELAY_NS (NSEC_PER_SEC / 2)
#define INTERVAL_NS    (NSEC_PER_SEC / 10)
#define ERASE_LINE     "\033[K"

void progress_init(struct progress *progress, bool wanted)
{
	*progress = (struct progress){
		.enabled = wanted && isatty(STDERR_FILENO),
		.next_ns = monotonic_ns() + FIRST_DELAY_NS,
	};
}

/* The cursor stays at the line's start, so that a notice simply overwrites it. */
void progress_show(struct progress *progress, uint64_t done, uint64_t total)
{
	if (!progress->enabled || monotonic_ns() < progress->next_ns)
		return;
	if (total == SIZE_UNKNOWN)
		fprintf(stderr, "Reading: %.1f MB" ERASE_LINE "\r", done / 1e6);
	else
		fprintf(stderr, "Reading: %.0f%% of %.0f MB" ERASE_LINE "\r", 100.0 * done / total,
			total / 1e6);
	progress->visible = true;
	progress->next_ns = monotonic_ns() + INTERVAL_NS;
}

void progress_hide(struct progress *progress)
{
	if (progress->visible)
		fputs(ERASE_LINE, stderr);
	progress->visible = false;
}
