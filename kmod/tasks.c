// SPDX-License-Identifier: GPL-2.0
/* Following tasks as they are created, switched, renamed, replaced and ended. */
#include <linux/binfmts.h>

#include "branch.h"
#include "hook.h"
#include "precise.h"
#include "sideband.h"
#include "tasks.h"
#include "vcpu.h"

void tasks_follow(struct sampler *sampler, const struct task_struct *task)
{
	if (sampler->plan->per_task)
		sampler->on_target = target_is_sampled(task);
	if (sampler->plan->has_precise)
		vcpu_follow(sampler, task);
	sampler_update(sampler);
}

/* Interrupts are off, the run queue is locked, and current is still @prev. */
static void switched(void *plan, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	struct sampler *sampler = this_sampler();
	bool was_counting;

	if (!sampler)
		return;

	was_counting = sampler->counting;
	if (was_counting || sampler->throttled)
		precise_flush(sampler);
	tasks_follow(sampler, next);
	/* Starting to count has cut them already. */
	if (was_counting)
		branch_cut(sampler);
}

/* Before the current task's pid or program changes, which its waiting samples must not. */
static void flush_current(void)
{
	struct sampler *sampler = this_sampler();
	unsigned long flags;

	if (!sampler)
		return;
	local_irq_save(flags);
	precise_flush(sampler);
	local_irq_restore(flags);
}

static void follow_current(void)
{
	struct sampler *sampler = this_sampler();
	unsigned long flags;

	if (!sampler)
		return;
	local_irq_save(flags);
	tasks_follow(sampler, current);
	local_irq_restore(flags);
}

static void created(void *data, struct task_struct *child, unsigned long clone_flags)
{
	const struct plan *plan = data;

	if (plan->per_task)
		target_forked(plan, child);
	if (target_is_described(plan, child))
		sideband_task(PERF_RECORD_FORK, child, current);
}

/* An exec renames the task after dropping the old mappings, and before making the new. */
static void renamed(void *data, struct task_struct *task, const char *comm)
{
	const struct plan *plan = data;
	bool is_exec = task == current && current->in_execve;
	struct sampler *sampler = this_sampler();

	if (is_exec) {
		flush_current();
		if (plan->per_task) {
			target_exec_began();
			follow_current();
		}
		if (sampler)
			branch_cut(sampler);
	}
	if (target_is_described(plan, task))
		sideband_comm(task, comm, is_exec);
}

static void executed(void *data, struct task_struct *task, pid_t old_pid, struct linux_binprm *bprm)
{
	target_exec_ended(old_pid);
	follow_current();
}

static void exited(void *data, struct task_struct *task)
{
	const struct plan *plan = data;

	flush_current();
	if (plan->per_task) {
		target_exited();
		follow_current();
	}
	if (target_is_described(plan, task)) {
		rcu_read_lock();
		sideband_task(PERF_RECORD_EXIT, task, rcu_dereference(task->real_parent));
		rcu_read_unlock();
	}
}

static struct hook life_hooks[] = {
	HOOK("sched_process_exit", exited),
	HOOK("task_rename", renamed),
	HOOK("task_newtask", created),
	{},
};

static struct hook exec_hooks[] = { HOOK("sched_process_exec", executed), {} };
static struct hook switch_hooks[] = { HOOK("sched_switch", switched), {} };

int tasks_attach(const struct plan *plan, struct refusal *refusal)
{
	int err = hooks_attach(life_hooks, plan, refusal);

	if (!err && plan->per_task)
		err = hooks_attach(exec_hooks, plan, refusal);
	if (!err && (plan->per_task || plan->has_precise || plan->pmu.branch_kinds))
		err = hooks_attach(switch_hooks, plan, refusal);
	return err;
}

void tasks_detach(void)
{
	hooks_detach(switch_hooks);
	hooks_detach(exec_hooks);
	hooks_detach(life_hooks);
}
