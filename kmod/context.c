// SPDX-License-Identifier: GPL-2.0
#include <linux/interrupt.h>

#include "branch.h"
#include "context.h"
#include "count.h"
#include "hook.h"

/* The cut comes first, so that an NMI in between finds an empty stack and not a foreign one. */
static __always_inline void cut_for(const struct sampler *sampler, enum pmusamp_context entered)
{
	if (sampler->plan->cut_contexts & BIT(entered))
		branch_cut(sampler);
}

/* A hardirq between the reading and the note would give this context's count to the other. */
static noinline void count_softirq(struct sampler *sampler, bool inside, unsigned int vector)
{
	unsigned long flags;

	local_irq_save(flags);
	if (sampler->counting)
		count_settle(sampler);
	sampler->in_softirq = inside;
	sampler->softirq_vector = vector;
	local_irq_restore(flags);
}

static __always_inline void note_softirq(bool inside, unsigned int vector)
{
	struct sampler *sampler = this_sampler();

	if (!sampler)
		return;
	if (plan_only_counts(sampler->plan)) {
		count_softirq(sampler, inside, vector);
		return;
	}
	cut_for(sampler, inside ? PMUSAMP_CONTEXT_SOFTIRQ : PMUSAMP_CONTEXT_TASK);
	WRITE_ONCE(sampler->in_softirq, inside);
}

static __always_inline void note_hardirq(bool inside)
{
	struct sampler *sampler = this_sampler();

	if (!sampler)
		return;
	if (plan_only_counts(sampler->plan) && sampler->counting)
		count_settle(sampler);
	cut_for(sampler, inside ? PMUSAMP_CONTEXT_HARDIRQ : context_of(0));
	WRITE_ONCE(sampler->in_hardirq, inside);
}

static void softirq_entered(void *unused, unsigned int vector)
{
	note_softirq(true, vector);
}

static void softirq_left(void *unused, unsigned int vector)
{
	note_softirq(false, vector);
}

static void handler_entered(void *unused, int irq, struct irqaction *action)
{
	note_hardirq(true);
}

static void handler_left(void *unused, int irq, struct irqaction *action, int result)
{
	note_hardirq(false);
}

static void vector_entered(void *unused, int vector)
{
	note_hardirq(true);
}

static void vector_left(void *unused, int vector)
{
	note_hardirq(false);
}

/* Which of the system vectors exist depends on the kernel's configuration. */
static struct hook common_hooks[] = {
	HOOK("softirq_exit", softirq_left),
	HOOK("softirq_entry", softirq_entered),
	HOOK("irq_handler_exit", handler_left),
	HOOK_IF_PRESENT("local_timer_exit", vector_left),
	HOOK_IF_PRESENT("reschedule_exit", vector_left),
	HOOK_IF_PRESENT("call_function_exit", vector_left),
	HOOK_IF_PRESENT("call_function_single_exit", vector_left),
	HOOK_IF_PRESENT("irq_work_exit", vector_left),
	HOOK_IF_PRESENT("x86_platform_ipi_exit", vector_left),
	HOOK_IF_PRESENT("spurious_apic_exit", vector_left),
	HOOK_IF_PRESENT("error_apic_exit", vector_left),
	HOOK_IF_PRESENT("thermal_apic_exit", vector_left),
	HOOK_IF_PRESENT("threshold_apic_exit", vector_left),
	HOOK_IF_PRESENT("deferred_error_apic_exit", vector_left),
	{},
};

/* Where a hardirq begins matters only to its own samples and counts. */
static struct hook hardirq_hooks[] = {
	HOOK("irq_handler_entry", handler_entered),
	HOOK_IF_PRESENT("local_timer_entry", vector_entered),
	HOOK_IF_PRESENT("reschedule_entry", vector_entered),
	HOOK_IF_PRESENT("call_function_entry", vector_entered),
	HOOK_IF_PRESENT("call_function_single_entry", vector_entered),
	HOOK_IF_PRESENT("irq_work_entry", vector_entered),
	HOOK_IF_PRESENT("x86_platform_ipi_entry", vector_entered),
	HOOK_IF_PRESENT("spurious_apic_entry", vector_entered),
	HOOK_IF_PRESENT("error_apic_entry", vector_entered),
	HOOK_IF_PRESENT("thermal_apic_entry", vector_entered),
	HOOK_IF_PRESENT("threshold_apic_entry", vector_entered),
	HOOK_IF_PRESENT("deferred_error_apic_entry", vector_entered),
	{},
};

int context_attach(const struct plan *plan, struct refusal *refusal)
{
	u32 contexts = plan_only_counts(plan) ? CONTEXTS_NAMED : plan->cut_contexts;
	int err = 0;

	if (contexts)
		err = hooks_attach(common_hooks, NULL, refusal);
	if (!err && (contexts & BIT(PMUSAMP_CONTEXT_HARDIRQ)))
		err = hooks_attach(hardirq_hooks, NULL, refusal);
	return err;
}

void context_detach(void)
{
	hooks_detach(hardirq_hooks);
	hooks_detach(common_hooks);
}
