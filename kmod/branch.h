/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_BRANCH_H
#define PMUSAMP_BRANCH_H

#include "sample.h"

/* NMI context, while paused. Writes a sample's BRANCH_STACK field and returns its end. */
u64 *branch_write_stack(u64 *out, const struct sampler *sampler, const struct branch_filter *filter,
			const struct hit *hit);

/* Hides the branches so far from later samples. Preemption must be off. */
static inline void branch_cut(const struct sampler *sampler)
{
	if (sampler->cuts_branches)
		pmu.branch->cut();
}

#endif
