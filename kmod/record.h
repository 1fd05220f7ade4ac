/* SPDX-License-Identifier: GPL-2.0 */
/* Parts that several kinds of perf.data record share. Any context. */
#ifndef PMUSAMP_RECORD_H
#define PMUSAMP_RECORD_H

#include <linux/pid.h>
#include <linux/sched.h>
#include <linux/ktime.h>

#include "plan.h"

struct record_ids {
	u32 pid, tid;
};

/* What ends every record but a sample. */
struct record_trailer {
	struct record_ids ids;
	u64 time;
	u64 cpu;
	u64 event_id;
};

/* Records that are no event's go to the first. */
#define RECORD_FIRST_EVENT 1

/* @time, of CLOCK_MONOTONIC and recent, on the recording's clock. */
static __always_inline u64 record_time(const struct plan *plan, u64 time)
{
	return likely(!plan->clock) ? time : time - ktime_get_mono_fast_ns() + plan->clock();
}

/* 0 for a task that the recorder cannot see. */
static __always_inline struct record_ids record_ids_of(const struct plan *plan,
						       struct task_struct *task)
{
	if (likely(!plan->pid_ns))
		return (struct record_ids){ task->tgid, task->pid };
	return (struct record_ids){ task_tgid_nr_ns(task, plan->pid_ns),
				    task_pid_nr_ns(task, plan->pid_ns) };
}

#endif
