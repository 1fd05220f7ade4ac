/* SPDX-License-Identifier: GPL-2.0 */
/* Knowing when a CPU may enter a KVM guest, into whose memory it would write precise records. */
#ifndef PMUSAMP_VCPU_H
#define PMUSAMP_VCPU_H

#include "sampler.h"

/* Detach also after a failure. */
int vcpu_attach(const struct plan *plan, struct refusal *refusal);
void vcpu_detach(void);

/* With interrupts off: @task is about to run here. Call sampler_update() next. */
void vcpu_follow(struct sampler *sampler, const struct task_struct *task);

#endif
