// SPDX-License-Identifier: GPL-2.0
/* Keeping a sampler armed on each CPU, through hotplug, suspend and reboot. */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/reboot.h>
#include <linux/suspend.h>

#include "callstack.h"
#include "cpus.h"
#include "sampler.h"
#include "tasks.h"

static const struct plan *current_plan;
static bool enabled;

/* Where cpus_start() wants to hear of a failure; NULL afterwards. */
static struct refusal *start_refusal;

static DEFINE_MUTEX(hotplug_state_lock);
static int hotplug_state; /* 0 while the samplers are disarmed */

static void follow_enabled(void *unused)
{
	struct sampler *sampler = this_sampler();

	if (sampler) {
		sampler->enabled = READ_ONCE(enabled);
		tasks_follow(sampler, current);
		/* The task has been running since before the switch hook. */
		if (sampler->plan->pmu.call_stack && sampler->calls_of != current)
			callstack_clear(sampler);
	}
}

static int bring_up(unsigned int cpu, struct refusal *refusal)
{
	struct sampler *sampler = sampler_of(cpu);

	if (!sampler) {
		sampler = sampler_create(current_plan, cpu);
		if (!sampler)
			return refuse(refusal, -ENOMEM, "not enough memory for the rings");
		/* Pairs with sampler_of(). */
		smp_store_release(per_cpu_ptr(&samplers, cpu), sampler);
	}

	local_irq_disable();
	follow_enabled(NULL);
	local_irq_enable();

	return cpumask_test_cpu(cpu, &current_plan->cpus) ? sampler_arm(sampler, refusal) : 0;
}

/* A dynamic state runs on the CPU itself, and after perf's, which clears the registers. */
static int cpu_came_online(unsigned int cpu)
{
	struct refusal refusal = {};

	if (start_refusal)
		return bring_up(cpu, start_refusal);

	/* A profiler's trouble must not keep a CPU offline. */
	if (bring_up(cpu, &refusal))
		pr_notice("not sampling CPU %u: %s\n", cpu, refusal.why);
	return 0;
}

static int cpu_going_offline(unsigned int cpu)
{
	struct sampler *sampler = sampler_of(cpu);

	if (sampler)
		sampler_disarm(sampler);
	return 0;
}

static int arm_all(struct refusal *refusal)
{
	int state;

	mutex_lock(&hotplug_state_lock);
	cpus_read_lock();
	start_refusal = refusal;
	state = cpuhp_setup_state_cpuslocked(CPUHP_AP_ONLINE_DYN, "pmusamp:online", cpu_came_online,
					     cpu_going_offline);
	start_refusal = NULL;
	cpus_read_unlock();
	hotplug_state = max(state, 0);
	mutex_unlock(&hotplug_state_lock);
	return min(state, 0);
}

static void disarm_all(void)
{
	mutex_lock(&hotplug_state_lock);
	if (hotplug_state)
		cpuhp_remove_state(hotplug_state);
	hotplug_state = 0;
	mutex_unlock(&hotplug_state_lock);
}

/* The boot CPU loses its registers in a suspend without passing through hotplug. */
static int power_event(struct notifier_block *block, unsigned long event, void *unused)
{
	/* Also on waking, as the recording may have begun after the announcement. */
	disarm_all();
	if (event == PM_POST_SUSPEND || event == PM_POST_HIBERNATION || event == PM_POST_RESTORE)
		if (arm_all(NULL))
			pr_notice("cannot resume sampling\n");
	return NOTIFY_OK;
}

/* After a kexec, precise records would be written into the next kernel's memory. */
static int reboot_event(struct notifier_block *block, unsigned long event, void *unused)
{
	disarm_all();
	return NOTIFY_OK;
}

static struct notifier_block power_notifier = { .notifier_call = power_event };
static struct notifier_block reboot_notifier = { .notifier_call = reboot_event };

int cpus_start(const struct plan *plan, struct refusal *refusal)
{
	int err;

	current_plan = plan;
	enabled = false;

	err = arm_all(refusal);
	if (err)
		return err;

	register_pm_notifier(&power_notifier);
	register_reboot_notifier(&reboot_notifier);
	return 0;
}

void cpus_refresh(void)
{
	on_each_cpu(follow_enabled, NULL, true);
}

void cpus_set_enabled(bool value)
{
	WRITE_ONCE(enabled, value);
	cpus_refresh();
}

void cpus_stop(void)
{
	/* All CPUs stop at once; disarming them goes one by one. */
	cpus_set_enabled(false);
	unregister_reboot_notifier(&reboot_notifier);
	unregister_pm_notifier(&power_notifier);
	disarm_all();
}

void cpus_free(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct sampler *sampler = per_cpu(samplers, cpu);

		per_cpu(samplers, cpu) = NULL;
		if (sampler)
			sampler_free(sampler);
	}
}
