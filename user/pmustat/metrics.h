/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSTAT_METRICS_H
#define PMUSTAT_METRICS_H

#include "pmustat/totals.h"

/* The figure behind a count's '#'. */
struct metric {
	const char *unit; /* NULL if there is none */
	double value;
};

struct metric metric_of(const struct event_list *list, const struct totals *totals, size_t index,
			enum part part);

#endif
