// SPDX-License-Identifier: GPL-2.0
/*
 * Kernel work with known answers, for tests only. Writing N to a job's file in
 * /sys/kernel/debug/pmusamp_test runs N rounds of it, or fewer if a signal arrives.
 */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "jobs.h"

struct job {
	const char *name;
	void (*round)(void);
	void (*begin)(void);
	void (*end)(void);
};

/* For the test of the lab's own scan for leaks. */
static void leak_round(void)
{
	void *block = kmalloc(64, GFP_KERNEL);

	barrier_data(block);
}

static struct job jobs[] = {
	{ "task", test_task_round },
	{ "bh_disabled", test_bh_disabled_round },
	{ "softirq", test_softirq_round },
	{ "ksoftirqd", test_ksoftirqd_round },
	{ "hardirq", test_hardirq_round },
	{ "nested", test_nested_round },
	{ "tail", test_tail_round },
	{ "depth", test_depth_round },
	{ "leak", leak_round },
	{ "vcpu", test_vcpu_round, test_vcpu_load, test_vcpu_put },
};

static DEFINE_MUTEX(job_lock);
static struct dentry *directory;

static int run_job(void *data, u64 rounds)
{
	const struct job *job = data;

	if (mutex_lock_interruptible(&job_lock))
		return -EINTR;
	if (job->begin)
		job->begin();
	for (; rounds && !signal_pending(current); rounds--) {
		job->round();
		/* Whoever patches kernel code, as for a kprobe, waits for this. */
		cond_resched_tasks_rcu_qs();
	}
	if (job->end)
		job->end();
	mutex_unlock(&job_lock);
	return rounds ? -EINTR : 0;
}

DEFINE_DEBUGFS_ATTRIBUTE(job_fops, NULL, run_job, "%llu\n");
DEFINE_SHOW_ATTRIBUTE(test_msrs);
DEFINE_SHOW_ATTRIBUTE(test_stray_nmis);
DEFINE_SHOW_ATTRIBUTE(test_vcpu_entries);

static int __init test_init(void)
{
	directory = debugfs_create_dir(KBUILD_MODNAME, NULL);
	for (int i = 0; i < ARRAY_SIZE(jobs); i++)
		debugfs_create_file_unsafe(jobs[i].name, 0200, directory, &jobs[i], &job_fops);
	debugfs_create_file("msrs", 0400, directory, NULL, &test_msrs_fops);
	debugfs_create_file("stray_nmis", 0400, directory, NULL, &test_stray_nmis_fops);
	debugfs_create_file("vcpu_entries", 0400, directory, NULL, &test_vcpu_entries_fops);
	return 0;
}

static void __exit test_exit(void)
{
	debugfs_remove(directory);
	test_contexts_exit();
}

module_init(test_init);
module_exit(test_exit);

MODULE_DESCRIPTION("Kernel workloads for the tests of pmusamp");
MODULE_LICENSE("GPL");
