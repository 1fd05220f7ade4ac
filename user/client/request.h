/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_REQUEST_H
#define CLIENT_REQUEST_H

#include "syntax/event.h"
#include "syntax/number.h"

/* What to record. The fields mean what PMUSAMP_CMD_START's attributes do. */
struct request {
	struct event_list list;
	uint64_t fields;
	uint64_t branches;
	uint64_t registers;
	uint64_t user_registers;
	uint32_t user_stack;
	int cgroups[PMUSAMP_MAX_EVENTS]; /* a descriptor for each event, or 0 */
	uint32_t flags;
	uint32_t ring_pages;
	uint32_t max_stack; /* 0 for the default */
	clockid_t clock;
	struct cpu_list cpus;
	struct pid_list pids;
	struct pid_list tids;
};

/* The reply to PMUSAMP_CMD_INFO. */
struct machine {
	uint32_t features;
	uint32_t general_counters;
	uint32_t fixed_counters;
	uint32_t branch_depth;
	char pmu_name[64];
	char pmu_missing[256];
	struct pmusamp_module modules[PMUSAMP_MAX_MODULES];
	size_t module_count;
};

bool request_uses_pmu(const struct request *request);
bool request_samples_kernel(const struct request *request);
bool request_has_targets(const struct request *request);

/* Refuses what the machine lacks the hardware for, and says which. */
int request_check_hardware(const struct request *request, const struct machine *machine,
			   struct error *error);

#endif
