/* SPDX-License-Identifier: GPL-2.0 */
/* cpu-clock: sampling from a timer. */
#ifndef PMUSAMP_CLOCK_H
#define PMUSAMP_CLOCK_H

#include "sampler.h"

void clock_init(struct counter *counter);

/* On the sampler's CPU. The first needs interrupts off; the second needs counting over. */
void clock_start_all(struct sampler *sampler);
void clock_cancel_all(struct sampler *sampler);

#endif
