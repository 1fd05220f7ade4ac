// SPDX-License-Identifier: GPL-2.0
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/threads.h>
#include <linux/vmalloc.h>

#include "target.h"

#define BITMAP_LONGS BITS_TO_LONGS(PID_MAX_LIMIT)

struct targets targets __read_mostly;

int target_alloc(const struct plan *plan)
{
	if (!plan->per_task)
		return 0;

	targets.sampled = __vmalloc(2 * BITMAP_LONGS * sizeof(long),
				    GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
	if (!targets.sampled)
		return -ENOMEM;
	targets.described = targets.sampled + BITMAP_LONGS;
	return 0;
}

void target_free(void)
{
	vfree(targets.sampled);
	targets = (struct targets){};
}

static void add_thread(const struct task_struct *task)
{
	pid_t pid = READ_ONCE(task->pid);

	set_bit(task->tgid, targets.described);
	set_bit(pid, targets.sampled);

	/* Pairs with target_exited(): one of us clears the bit before the pid is reused. */
	smp_mb__after_atomic();
	if (READ_ONCE(task->flags) & PF_EXITING)
		clear_bit(pid, targets.sampled);
}

static int add_id(const struct plan *plan, u32 id, bool whole_process)
{
	struct task_struct *task, *thread;

	rcu_read_lock();
	task = pid_task(find_vpid(id), PIDTYPE_PID);
	if (task && (plan->flags & PMUSAMP_START_ON_EXEC)) {
		WRITE_ONCE(targets.awaiting_exec, task->pid);
	} else if (task && whole_process) {
		/* A new thread joins the end of the list, and only then inherits from its creator. */
		for_each_thread(task, thread)
			add_thread(thread);
	} else if (task) {
		add_thread(task);
	}
	rcu_read_unlock();
	return task ? 0 : -ESRCH;
}

int target_add(const struct plan *plan, const struct target_list *list, struct refusal *refusal)
{
	unsigned int i;

	if ((plan->flags & PMUSAMP_START_ON_EXEC) && (list->nr_pids != 1 || list->nr_tids))
		return refuse(refusal, -EINVAL, "waiting for an exec needs exactly one pid");

	for (i = 0; i < list->nr_pids; i++) {
		if (add_id(plan, list->pids[i], true))
			return refuse(refusal, -ESRCH, "no such process");
		cond_resched();
	}
	for (i = 0; i < list->nr_tids; i++)
		if (add_id(plan, list->tids[i], false))
			return refuse(refusal, -ESRCH, "no such thread");
	return 0;
}

void target_forked(const struct plan *plan, const struct task_struct *child)
{
	if ((plan->flags & PMUSAMP_START_INHERIT) && target_is_sampled(current))
		add_thread(child);
	else if (child->pid == child->tgid && test_bit(child->pid, targets.described))
		clear_bit(child->pid, targets.described);
}

void target_exec_began(void)
{
	if (current->pid == READ_ONCE(targets.awaiting_exec)) {
		WRITE_ONCE(targets.awaiting_exec, 0);
		add_thread(current);
	}
}

void target_took_over(pid_t old_pid)
{
	if (test_and_clear_bit(old_pid, targets.sampled))
		add_thread(current);
}

void target_exited(void)
{
	if (current->pid == READ_ONCE(targets.awaiting_exec))
		WRITE_ONCE(targets.awaiting_exec, 0);

	/* Pairs with add_thread(), after PF_EXITING was set. */
	smp_mb();
	if (target_is_sampled(current))
		clear_bit(current->pid, targets.sampled);
}
