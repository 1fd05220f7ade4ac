/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Naming the kernel functions that samples touch, so that a recording resolves anywhere, at a
 * fraction of the cost of reading /proc/kallsyms. Process context, one caller at a time.
 */
#ifndef PMUSAMP_SYMBOLS_H
#define PMUSAMP_SYMBOLS_H

#include "message.h"
#include "plan.h"

/* Whether the calling task may learn kernel addresses. */
bool symbols_are_visible(void);

int symbols_alloc(const struct plan *plan);
void symbols_free(void);

/* Sends the symbols that @samples need and earlier ones did not. On failure, call it again. */
int symbols_send(const struct plan *plan, const struct recipient *to, const void *samples,
		 size_t size);

#endif
