// SPDX-License-Identifier: GPL-2.0
/*
 * What the rest of the kernel sees of a KVM vCPU thread, for machines without VMX: it has a
 * preempt notifier registered, and may enter its guest whenever it has interrupts off.
 */
#include <linux/preempt.h>
#include <linux/sched.h>

#include <asm/msr.h>

#include "jobs.h"

#define ENTRIES_PER_ROUND 20
#define GUEST_TURNS	  5000

static unsigned long entries, entries_with_pebs, switches;

static void vcpu_sched_in(struct preempt_notifier *notifier, int cpu)
{
	WRITE_ONCE(switches, switches + 1);
}

static void vcpu_sched_out(struct preempt_notifier *notifier, struct task_struct *next)
{
}

static struct preempt_ops vcpu_ops = { .sched_in = vcpu_sched_in, .sched_out = vcpu_sched_out };
static struct preempt_notifier vcpu_notifier;

static bool pebs_is_on(void)
{
	u32 low, high;

	return !rdmsr_safe(MSR_IA32_PEBS_ENABLE, &low, &high) && (low || high);
}

/* PEBS must also stay off through any NMI that arrives meanwhile. */
static noinline void enter_guest(void)
{
	bool pebs;

	local_irq_disable();
	pebs = pebs_is_on();
	spin(GUEST_TURNS);
	pebs |= pebs_is_on();
	local_irq_enable();

	WRITE_ONCE(entries, entries + 1);
	WRITE_ONCE(entries_with_pebs, entries_with_pebs + pebs);
}

void test_vcpu_load(void)
{
	WRITE_ONCE(entries, 0);
	WRITE_ONCE(entries_with_pebs, 0);
	WRITE_ONCE(switches, 0);

	preempt_notifier_inc();
	preempt_notifier_init(&vcpu_notifier, &vcpu_ops);
	preempt_disable();
	preempt_notifier_register(&vcpu_notifier);
	preempt_enable();
}

/* The guest runs, and then halts until the next tick. */
void test_vcpu_round(void)
{
	for (int i = 0; i < ENTRIES_PER_ROUND; i++)
		enter_guest();
	schedule_timeout_interruptible(1);
}

void test_vcpu_put(void)
{
	preempt_disable();
	preempt_notifier_unregister(&vcpu_notifier);
	preempt_enable();
	preempt_notifier_dec();
}

/* The counts of the latest job: "ENTRIES WITH_PEBS SWITCHES". */
int test_vcpu_entries_show(struct seq_file *file, void *unused)
{
	seq_printf(file, "%lu %lu %lu\n", READ_ONCE(entries), READ_ONCE(entries_with_pebs),
		   READ_ONCE(switches));
	return 0;
}
