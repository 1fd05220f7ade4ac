/* SPDX-License-Identifier: GPL-2.0 */
/* The workloads of --check, whose answers are known. They run in pmurec's own thread. */
#ifndef PMUREC_CHECK_WORKLOAD_H
#define PMUREC_CHECK_WORKLOAD_H

#include "util/base.h"

#define TEXT(value)	 #value
#define NUMBER(constant) TEXT(constant)

#define SPIN_INSTRUCTIONS 2 /* a turn */
#define SPIN_R8		  0x0123456789abcdef
#define ABORT_CODE	  0x5a

/* Loops in user mode with SPIN_R8 in that register. */
void work_spin(uint64_t turns);
bool is_in_spin(uint64_t address);

void work_spin_for(uint64_t nanoseconds);

/* Sends itself datagrams, which softirqs deliver. The loopback interface must be up. */
void work_loopback(uint64_t nanoseconds);
bool has_loopback(void);

/* Takes each of known_branches once a round. */
void work_branches(uint64_t rounds);
bool is_in_branches(uint64_t address);

/* Each ends in XABORT with ABORT_CODE. The CPU must have RTM. */
void work_aborts(uint64_t transactions);

struct known_branch {
	const char *from, *to;
	uint64_t filters; /* PERF_SAMPLE_BRANCH_*: those that keep it, beside ANY */
};

#define KNOWN_BRANCHES 7
extern const struct known_branch known_branches[KNOWN_BRANCHES];

#endif
