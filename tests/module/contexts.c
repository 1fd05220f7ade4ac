// SPDX-License-Identifier: GPL-2.0
/*
 * Bursts of indirect calls in each context. A context has two targets of its own, named for it
 * and for their share of its calls, such as softirq_target_75.
 */
#include <linux/interrupt.h>
#include <linux/irq_work.h>
#include <linux/sched.h>

#include "jobs.h"

/* Few enough that most samples' branch records reach back into the previous context. */
#define BURST_CALLS 41

struct mix {
	void (*often)(void);
	void (*seldom)(void);
	unsigned int calls;
};

DEFINE_TARGET(task_target_75)
DEFINE_TARGET(task_target_25)
DEFINE_TARGET(bh_disabled_target_75)
DEFINE_TARGET(bh_disabled_target_25)
DEFINE_TARGET(softirq_target_75)
DEFINE_TARGET(softirq_target_25)
DEFINE_TARGET(hardirq_target_75)
DEFINE_TARGET(hardirq_target_25)

static struct mix task_mix = { task_target_75, task_target_25 };
static struct mix bh_disabled_mix = { bh_disabled_target_75, bh_disabled_target_25 };
static struct mix softirq_mix = { softirq_target_75, softirq_target_25 };
static struct mix hardirq_mix = { hardirq_target_75, hardirq_target_25 };

static bool nest_hardirq;
static bool softirq_done;

/* The count carries over, so that the mix is the same at every distance from a burst's start. */
static noinline void call_burst(struct mix *mix)
{
	for (int i = 0; i < BURST_CALLS; i++) {
		void (*target)(void) = mix->calls++ % 4 ? mix->often : mix->seldom;

		target();
	}
}

static void in_hardirq_handler(struct irq_work *work)
{
	call_burst(&hardirq_mix);
}

static struct irq_work hardirq_work = IRQ_WORK_INIT_HARD(in_hardirq_handler);

void test_hardirq_round(void)
{
	irq_work_queue(&hardirq_work);
	while (irq_work_is_busy(&hardirq_work))
		cpu_relax();
}

static void in_softirq_handler(struct tasklet_struct *tasklet)
{
	call_burst(&softirq_mix);
	if (READ_ONCE(nest_hardirq)) {
		test_hardirq_round();
		call_burst(&softirq_mix);
	}
	WRITE_ONCE(softirq_done, true);
}

static DECLARE_TASKLET(softirq_tasklet, in_softirq_handler);

static void raise_tasklet(struct irq_work *work)
{
	tasklet_schedule(&softirq_tasklet);
}

static struct irq_work raising_work = IRQ_WORK_INIT_HARD(raise_tasklet);

/* As with a device, the softirq runs on the way out of an interrupt, on top of the task. */
static void interrupt_with_softirq(bool nest)
{
	WRITE_ONCE(nest_hardirq, nest);
	WRITE_ONCE(softirq_done, false);
	irq_work_queue(&raising_work);
	while (!READ_ONCE(softirq_done))
		cond_resched();
}

void test_softirq_round(void)
{
	interrupt_with_softirq(false);
}

/* Raised by a task, the softirq is left to ksoftirqd. */
void test_ksoftirqd_round(void)
{
	WRITE_ONCE(nest_hardirq, false);
	WRITE_ONCE(softirq_done, false);
	tasklet_schedule(&softirq_tasklet);
	while (!READ_ONCE(softirq_done))
		schedule_timeout_uninterruptible(1);
}

void test_task_round(void)
{
	call_burst(&task_mix);
}

void test_bh_disabled_round(void)
{
	local_bh_disable();
	call_burst(&bh_disabled_mix);
	local_bh_enable();
}

/* Task, softirq, hardirq, softirq: a burst each. */
void test_nested_round(void)
{
	test_task_round();
	interrupt_with_softirq(true);
}

void test_contexts_exit(void)
{
	irq_work_sync(&raising_work);
	tasklet_kill(&softirq_tasklet);
	irq_work_sync(&hardirq_work);
}
