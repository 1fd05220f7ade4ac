/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_CPUS_H
#define PMUSAMP_CPUS_H

#include "plan.h"

/* Gives each CPU that is or comes online a sampler, armed but not yet enabled. */
int cpus_start(const struct plan *plan, struct refusal *refusal);
void cpus_set_enabled(bool enabled);
/* Has each CPU look again at whether its task is a target. Process context. */
void cpus_refresh(void);
/* Disarms the samplers. Their rings and counts stay until cpus_free(). */
void cpus_stop(void);
void cpus_free(void);

#endif
