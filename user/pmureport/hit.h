/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_HIT_H
#define PMUREPORT_HIT_H

#include "perfdata/read/sample.h"
#include "symbols/resolver.h"

/* A sample, with the thread and the place that it hit. */
struct hit {
	const struct sample *sample;
	const struct thread *thread;
	struct place *place;
	struct resolver *resolver;
};

#endif
