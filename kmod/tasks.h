/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_TASKS_H
#define PMUSAMP_TASKS_H

#include "sampler.h"

/* Detach also after a failure. */
int tasks_attach(const struct plan *plan, struct refusal *refusal);
/* No tracepoint's probe, ours or another file's, is running once this returns. */
void tasks_detach(void);

/* On the sampler's CPU, with interrupts off: count, or not, as suits @task running here. */
void tasks_follow(struct sampler *sampler, struct task_struct *task);

#endif
