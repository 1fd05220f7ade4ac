// SPDX-License-Identifier: GPL-2.0
/* Following tasks as they are created, switched, renamed, replaced and ended. */
#include <linux/binfmts.h>
#include <linux/tracepoint.h>

#include "branch.h"
#include "callstack.h"
#include "cpus.h"
#include "hook.h"
#include "precise.h"
#include "sideband.h"
#include "tasks.h"
#include "vcpu.h"

static bool is_in_a_cgroup(const struct plan *plan, struct task_struct *task)
{
	unsigned int i;

	for (i = 0; i < plan->nr_events; i++)
		if (event_matches_cgroup(&plan->events[i], task))
			return true;
	return false;
}

void tasks_follow(struct sampler *sampler, struct task_struct *task)
{
	const struct plan *plan = sampler->plan;

	if (plan->per_task)
		sampler->on_target = target_is_sampled(task);
	else if (plan->per_cgroup)
		sampler->on_target = is_in_a_cgroup(plan, task);
	if (plan->has_precise)
		vcpu_follow(sampler, task);
	sampler_update(sampler);
}

/* Interrupts are off, the run queue is locked, and current is still @prev. */
static void switched(void *data, bool preempt, struct task_struct *prev, struct task_struct *next,
		     unsigned int prev_state)
{
	struct sampler *sampler = this_sampler();
	const struct plan *plan = data;
	bool was_counting;

	if (!sampler)
		return;

	if (plan->pmu.precise_batches)
		precise_flush(sampler);
	if (plan->pmu.call_stack)
		callstack_save(sampler);

	was_counting = sampler->counting;
	tasks_follow(sampler, next);

	if (plan->pmu.call_stack)
		callstack_restore(sampler, next);
	else if (was_counting) /* or else starting to count has cut them */
		branch_cut(sampler);
}

static void refresh_cpus(struct work_struct *work)
{
	cpus_refresh();
}

static DECLARE_WORK(refresh_work, refresh_cpus);

/* The task may be running elsewhere, with no switch in sight. */
static void changed_cgroup(void *data, struct cgroup *to, const char *path,
			   struct task_struct *task, bool whole_process)
{
	schedule_work(&refresh_work);
}

/*
 * The hooks below turn interrupts off: the sampler needs that, and on recent kernels a
 * tracepoint's probe could otherwise be preempted and moved to another CPU.
 */
static void created(void *data, struct task_struct *child, unsigned long clone_flags)
{
	const struct plan *plan = data;
	unsigned long flags;

	if (plan->per_task)
		target_forked(plan, child);
	if (!target_is_described(plan, child))
		return;

	local_irq_save(flags);
	sideband_task(PERF_RECORD_FORK, child, current);
	local_irq_restore(flags);
}

static void leave_old_program(struct sampler *sampler)
{
	precise_flush(sampler);
	if (sampler->plan->pmu.call_stack)
		callstack_clear(sampler);
	branch_cut(sampler);
	if (sampler->plan->per_task)
		target_exec_began();
}

/* An exec renames the task after dropping the old mappings, and before making the new. */
static void renamed(void *plan, struct task_struct *task, const char *comm)
{
	struct sampler *sampler;
	unsigned long flags;
	bool is_exec;

	local_irq_save(flags);
	sampler = this_sampler();
	is_exec = sampler && task == current && current->in_execve;
	if (is_exec)
		leave_old_program(sampler);
	if (target_is_described(plan, task))
		sideband_comm(task, comm, is_exec);
	/* Last, so that no sample is older than its program's name. */
	if (is_exec)
		tasks_follow(sampler, current);
	local_irq_restore(flags);
}

static void executed(void *plan, struct task_struct *task, pid_t old_pid, struct linux_binprm *bprm)
{
	unsigned long flags;

	if (old_pid == task->pid)
		return;

	local_irq_save(flags);
	target_took_over(old_pid);
	if (this_sampler())
		tasks_follow(this_sampler(), task);
	local_irq_restore(flags);
}

static void exited(void *data, struct task_struct *task)
{
	const struct plan *plan = data;
	struct sampler *sampler;
	unsigned long flags;

	local_irq_save(flags);
	sampler = this_sampler();
	if (sampler)
		precise_flush(sampler);
	if (plan->per_task)
		target_exited();
	if (plan->per_task && sampler)
		tasks_follow(sampler, task);
	if (target_is_described(plan, task))
		sideband_task(PERF_RECORD_EXIT, task, rcu_dereference_sched(task->real_parent));
	local_irq_restore(flags);
}

static struct hook life_hooks[] = {
	HOOK("sched_process_exit", exited),
	HOOK("task_rename", renamed),
	HOOK("task_newtask", created),
	{},
};

static struct hook exec_hooks[] = { HOOK("sched_process_exec", executed), {} };
static struct hook cgroup_hooks[] = { HOOK("cgroup_attach_task", changed_cgroup), {} };
static struct hook switch_hooks[] = { HOOK("sched_switch", switched), {} };

int tasks_attach(const struct plan *plan, struct refusal *refusal)
{
	int err = hooks_attach(life_hooks, plan, refusal);

	if (!err && plan->per_task)
		err = hooks_attach(exec_hooks, plan, refusal);
	if (!err && plan->per_cgroup)
		err = hooks_attach(cgroup_hooks, plan, refusal);
	if (!err &&
	    (plan->per_task || plan->per_cgroup || plan->has_precise || plan->pmu.branch_kinds))
		err = hooks_attach(switch_hooks, plan, refusal);
	return err;
}

void tasks_detach(void)
{
	hooks_detach(switch_hooks);
	hooks_detach(cgroup_hooks);
	hooks_detach(exec_hooks);
	hooks_detach(life_hooks);
	tracepoint_synchronize_unregister();
	cancel_work_sync(&refresh_work);
}
