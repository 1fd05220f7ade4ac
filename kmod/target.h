/* SPDX-License-Identifier: GPL-2.0 */
/* Which tasks a per-task recording covers. */
#ifndef PMUSAMP_TARGET_H
#define PMUSAMP_TARGET_H

#include <linux/bitops.h>
#include <linux/sched.h>

#include "plan.h"

/* Process and thread ids, as the calling task sees them. */
struct target_list {
	const u32 *pids, *tids;
	unsigned int nr_pids, nr_tids;
};

/* A bit for each possible pid: no hook has to allocate, lock or search. */
struct targets {
	unsigned long *sampled;	  /* threads */
	unsigned long *described; /* processes with a sampled thread, for side-band records */
	pid_t awaiting_exec;
};

extern struct targets targets;

int target_alloc(const struct plan *plan);
void target_free(void);

/* With the hooks attached, so that no thread created meanwhile is missed. */
int target_add(const struct plan *plan, const struct target_list *list, struct refusal *refusal);

/* The rest is for any context. Only target_is_described() may be used without per_task. */
static __always_inline bool target_is_sampled(const struct task_struct *task)
{
	return test_bit(task->pid, targets.sampled);
}

static inline bool target_is_described(const struct plan *plan, const struct task_struct *task)
{
	return !plan_only_counts(plan) &&
	       (!plan->per_task || test_bit(task->tgid, targets.described));
}

/* These tell what the current task is doing. */
void target_forked(const struct plan *plan, const struct task_struct *child);
void target_exec_began(void);
/* A thread that calls exec takes over its leader's pid. */
void target_took_over(pid_t old_pid);
void target_exited(void);

#endif
