/* SPDX-License-Identifier: GPL-2.0 */
/* In call-stack mode the branch records are a task's open calls, and must move with it. */
#ifndef PMUSAMP_CALLSTACK_H
#define PMUSAMP_CALLSTACK_H

#include "sampler.h"

int callstack_alloc(const struct plan *plan);
void callstack_free(void);

/* With interrupts off: the current task leaves the CPU, and @next comes. */
void callstack_save(struct sampler *sampler);
void callstack_restore(struct sampler *sampler, const struct task_struct *next);

/* With interrupts off: the current task has no calls open that we know of. */
void callstack_clear(struct sampler *sampler);

#endif
