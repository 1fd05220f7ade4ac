/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_REQUEST_H
#define PMUSAMP_REQUEST_H

#include <uapi/pmusamp.h>

#include "refusal.h"

#define LEVELS_BOTH    (PMUSAMP_LEVEL_USER | PMUSAMP_LEVEL_KERNEL)
#define CORES_BOTH     (PMUSAMP_CORE_PERFORMANCE | PMUSAMP_CORE_EFFICIENCY)
#define CONTEXTS_NAMED (BIT(PMUSAMP_CONTEXT_UNKNOWN) - 1)

#define PRECISE_FIELDS (PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION)

/* An event as the recorder sent it; see enum pmusamp_event_attr. What is absent is 0. */
struct event_request {
	u64 config, efficiency_config;
	u64 period, fields, branches, regs, user_regs;
	u32 type, frequency, levels, contexts, cores, user_stack;
	u32 cgroup_fd;
	bool has_cgroup;
	u8 precise;
};

/* Refuses what makes no sense, and what this machine cannot do. */
int request_check(const struct event_request *request, bool only_counts, struct refusal *refusal);

#endif
