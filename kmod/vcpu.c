// SPDX-License-Identifier: GPL-2.0
/* KVM keeps a preempt notifier registered for as long as a thread has a virtual CPU loaded. */
#include <linux/sched.h>

#include "hook.h"
#include "vcpu.h"

static struct kprobe load_probe, put_probe;

static void note(struct sampler *sampler, bool loaded)
{
	if (loaded && !sampler->has_vcpu && sampler->armed && sampler->on_target)
		sampler->health.precise_pauses++;
	sampler->has_vcpu = loaded;
}

void vcpu_follow(struct sampler *sampler, const struct task_struct *task)
{
#ifdef CONFIG_PREEMPT_NOTIFIERS
	note(sampler, !hlist_empty(&task->preempt_notifiers));
#endif
}

static int current_changed(struct kprobe *probe, struct pt_regs *regs)
{
	struct sampler *sampler = this_sampler();
	unsigned long flags;

	if (!sampler)
		return 0;

	local_irq_save(flags);
	note(sampler, probe == &load_probe);
	sampler_update(sampler);
	local_irq_restore(flags);
	return 0;
}

/* KVM calls both with preemption off, and enters no guest outside the pair. */
int vcpu_attach(const struct plan *plan, struct refusal *refusal)
{
	int err;

	if (!plan->has_precise || !IS_ENABLED(CONFIG_PREEMPT_NOTIFIERS))
		return 0;

	err = probe_attach(&load_probe, "preempt_notifier_register", current_changed, refusal);
	if (err)
		return err;
	return probe_attach(&put_probe, "preempt_notifier_unregister", current_changed, refusal);
}

void vcpu_detach(void)
{
	probe_detach(&put_probe);
	probe_detach(&load_probe);
}
