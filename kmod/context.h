/* SPDX-License-Identifier: GPL-2.0 */
/* Task, softirq or hardirq: which one was interrupted, and where one gives way to another. */
#ifndef PMUSAMP_CONTEXT_H
#define PMUSAMP_CONTEXT_H

#include <linux/preempt.h>

#include "sampler.h"

static __always_inline enum pmusamp_context context_of(unsigned int hardirqs)
{
	if (hardirqs)
		return PMUSAMP_CONTEXT_HARDIRQ;
	/* Not softirq_count(), which also counts having disabled bottom halves. */
	return in_serving_softirq() ? PMUSAMP_CONTEXT_SOFTIRQ : PMUSAMP_CONTEXT_TASK;
}

/* Each NMI, and each exception that the kernel treats as one, also counts itself a hardirq. */
static __always_inline enum pmusamp_context context_under_nmi(void)
{
	return context_of((hardirq_count() >> HARDIRQ_SHIFT) - (nmi_count() >> NMI_SHIFT));
}

static __always_inline enum pmusamp_context context_under_hardirq(void)
{
	return context_of(hardirq_count() - HARDIRQ_OFFSET);
}

static inline enum pmusamp_context context_of_last_hook(const struct sampler *sampler)
{
	if (READ_ONCE(sampler->in_hardirq))
		return PMUSAMP_CONTEXT_HARDIRQ;
	return READ_ONCE(sampler->in_softirq) ? PMUSAMP_CONTEXT_SOFTIRQ : PMUSAMP_CONTEXT_TASK;
}

/* False between a change of context and its hook, when the branches are another context's. */
static inline bool context_cuts_agree(const struct sampler *sampler, enum pmusamp_context context)
{
	return !(sampler->plan->cut_contexts & BIT(context)) ||
	       context_of_last_hook(sampler) == context;
}

/* Cuts branch stacks, or splits counts, at each change of context, if the plan needs it. */
int context_attach(const struct plan *plan, struct refusal *refusal);
void context_detach(void);

#endif
