/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_OVERFLOW_H
#define PMUSAMP_OVERFLOW_H

#include "plan.h"

/* Claims the PMU and installs the NMI handler, if the plan needs them. */
int overflow_start(const struct plan *plan, struct refusal *refusal);
/* The samplers must be disarmed. No handler is running once this returns. */
void overflow_stop(const struct plan *plan);

#endif
