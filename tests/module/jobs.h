/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_TEST_JOBS_H
#define PMUSAMP_TEST_JOBS_H

#include <linux/seq_file.h>
#include <linux/types.h>

/* Two instructions a turn, in the calling function. */
static __always_inline void spin(unsigned long turns)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
}

#define TARGET_TURNS 400

/* The differing comments keep the compiler from merging the functions. */
#define DEFINE_TARGET(name)               \
	static noinline void name(void)   \
	{                                 \
		asm volatile("# " #name); \
		spin(TARGET_TURNS);       \
	}

/* One round of each job. They run one at a time, in a task that may sleep. */
void test_task_round(void);
void test_bh_disabled_round(void);
void test_softirq_round(void);
void test_ksoftirqd_round(void);
void test_hardirq_round(void);
void test_nested_round(void);
void test_tail_round(void);
void test_depth_round(void);
void test_vcpu_round(void);

void test_contexts_exit(void);

int test_msrs_show(struct seq_file *file, void *unused);
int test_stray_nmis_show(struct seq_file *file, void *unused);
int test_vcpu_entries_show(struct seq_file *file, void *unused);
void test_vcpu_load(void);
void test_vcpu_put(void);

#endif
