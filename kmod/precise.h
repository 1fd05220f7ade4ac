/* SPDX-License-Identifier: GPL-2.0 */
/* Samples from the records that the CPU writes by itself, at the event. */
#ifndef PMUSAMP_PRECISE_H
#define PMUSAMP_PRECISE_H

#include "sample.h"

/* NMI context, while paused. @interrupt describes the NMI. */
void precise_serve(struct sampler *sampler, const struct hit *interrupt);

/*
 * On the sampler's CPU, with interrupts off. Takes the samples of an unfinished batch, which
 * are the current task's.
 */
void precise_flush(struct sampler *sampler);
/* Process context. The same on every CPU. */
void precise_flush_all(void);

/* Notes that no record still unread is older than @now. */
void precise_note_time(struct sampler *sampler, u64 now);

#endif
