/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_CALLCHAIN_H
#define PMUSAMP_CALLCHAIN_H

#include "sample.h"

/* Besides the frames: their number, and the marks before the kernel's and the user's. */
#define CALLCHAIN_EXTRA_WORDS 3

/* NMI or hardirq context. Writes a sample's CALLCHAIN fieldand returns its end. */
u64 *callchain_write(u64 *out, const struct sampler *sampler, const struct event *event,
		     const struct hit *hit);

#endif
