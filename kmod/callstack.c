// SPDX-License-Identifier: GPL-2.0
/*
 * Stacks are saved in a table by pid, as a context switch cannot allocate. Of two tasks that
 * share a place, one finds its stack gone: it is shorter for a while, and never wrong.
 */
#include <linux/vmalloc.h>

#include "callstack.h"

#define PLACES 4096

struct saved_stack {
	unsigned long busy;
	u64 task_started; /* with the place, tells the task */
	unsigned int cpu, count;
	struct branch calls[PMU_MAX_BRANCHES];
};

static struct saved_stack *table;

int callstack_alloc(const struct plan *plan)
{
	if (!plan->pmu.call_stack)
		return 0;

	table = __vmalloc(PLACES * sizeof(*table), GFP_KERNEL | __GFP_ZERO | __GFP_NOWARN);
	return table ? 0 : -ENOMEM;
}

void callstack_free(void)
{
	vfree(table);
	table = NULL;
}

static struct saved_stack *place_of(const struct task_struct *task)
{
	return &table[task->pid % PLACES];
}

/* Only user mode's calls are recorded, so a kernel thread leaves them as they are. */
static bool disturbs_calls(const struct task_struct *task)
{
	return !(task->flags & PF_KTHREAD);
}

void callstack_save(struct sampler *sampler)
{
	struct saved_stack *saved = place_of(current);

	if (!disturbs_calls(current) || !sampler->on_target)
		return;

	if (!sampler->owns_pmu || sampler->calls_of != current ||
	    test_and_set_bit_lock(0, &saved->busy)) {
		/* What was saved before is out of date. */
		cmpxchg(&saved->task_started, current->start_time, 0);
		return;
	}

	saved->task_started = current->start_time;
	saved->cpu = sampler->cpu;
	saved->count = pmu.branch->read(saved->calls, 0).count;
	clear_bit_unlock(0, &saved->busy);
}

void callstack_restore(struct sampler *sampler, const struct task_struct *next)
{
	struct saved_stack *saved = place_of(next);
	bool still_here = sampler->calls_of == next, locked;

	if (!disturbs_calls(next))
		return;

	/* An NMI in the middle of this must take them for nobody's. */
	WRITE_ONCE(sampler->calls_of, NULL);
	if (!sampler->owns_pmu || !sampler->on_target)
		return;

	locked = !test_and_set_bit_lock(0, &saved->busy);
	if (!locked || saved->task_started != next->start_time)
		pmu.branch->write(NULL, 0);
	else if (!still_here || saved->cpu != sampler->cpu)
		pmu.branch->write(saved->calls, saved->count);
	if (locked)
		clear_bit_unlock(0, &saved->busy);
	WRITE_ONCE(sampler->calls_of, next);
}

void callstack_clear(struct sampler *sampler)
{
	if (!sampler->owns_pmu)
		return;
	pmu.branch->write(NULL, 0);
	sampler->calls_of = current;
}
