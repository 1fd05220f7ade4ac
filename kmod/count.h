/* SPDX-License-Identifier: GPL-2.0 */
/* Counting by context: at each change of context, what the counters gained goes to the old one. */
#ifndef PMUSAMP_COUNT_H
#define PMUSAMP_COUNT_H

#include "sampler.h"

/* On the sampler's CPU, with interrupts off. Credits the context that the last hook named. */
void count_settle(struct sampler *sampler);

/* Process context. Adds the counts of all CPUs, up to now, to @counts. */
void count_read(struct pmusamp_count *counts);

#endif
