/* SPDX-License-Identifier: GPL-2.0 */
/* Writing the records that are not samples. Any context but NMI, with preemption off. */
#ifndef PMUSAMP_SIDEBAND_H
#define PMUSAMP_SIDEBAND_H

#include <linux/sched.h>
#include <linux/types.h>

/* The body of an MMAP2 record, after its pid and tid. */
struct sideband_mapping {
	u64 start, size, offset;
	u32 major, minor;
	u64 inode, generation;
	u32 protection, flags;
};

/* @type is PERF_RECORD_FORK or PERF_RECORD_EXIT. */
void sideband_task(u32 type, struct task_struct *task, struct task_struct *parent);
void sideband_comm(struct task_struct *task, const char *comm, bool is_exec);
void sideband_user_mapping(const struct sideband_mapping *mapping, const char *name);
void sideband_kernel_mapping(u64 start, u64 size, const char *name);
/* @type is PERF_RECORD_THROTTLE or PERF_RECORD_UNTHROTTLE. */
void sideband_throttle(u32 type);

#endif
