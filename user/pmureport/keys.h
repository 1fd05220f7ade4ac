/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_KEYS_H
#define PMUREPORT_KEYS_H

#include "symbols/dso.h"
#include "util/message.h"

#define MAX_KEYS 20

/* What must be kept of each sample. All else is left out, so that more samples are alike. */
enum {
	KEEP_COMM = 1 << 0,
	KEEP_PID = 1 << 1,
	KEEP_TID = 1 << 2,
	KEEP_CPU = 1 << 3,
	KEEP_CONTEXT = 1 << 4,
	KEEP_TRANSACTION = 1 << 5,
	KEEP_WEIGHT = 1 << 6,
	KEEP_FUNCTION = 1 << 7,
	KEEP_ADDRESS = 1 << 8,
	KEEP_CALLERS = 1 << 9,
	KEEP_BRANCH = 1 << 10, /* each branch counts as a sample, whose frames are its two ends */
};

/* What alike samples have in common: the key of a profile's stacks. */
struct trace {
	const char *comm;
	uint64_t transaction;
	uint64_t weight;
	uint32_t pid;
	uint32_t tid;
	uint32_t cpu;
	uint8_t context;
	uint8_t prediction; /* BRANCH_MISPREDICTED, BRANCH_PREDICTED or neither */
	uint16_t depth;
	uint32_t frames[]; /* ids of places, the innermost first */
};

/* One frame of a trace. */
struct origin {
	const struct trace *trace;
	struct place *place;
};

struct sort_key {
	const char *name;
	const char *heading;
	unsigned int keeps;
	bool of_target;					/* it looks at where a branch went */
	uint64_t (*value)(const struct origin *origin); /* equal for origins that share a row */
	void (*label)(GString *label, const struct origin *origin);
};

struct key_list {
	const struct sort_key *keys[MAX_KEYS];
	size_t count;
	unsigned int keeps;
};

/* Adds to the list. */
int keys_parse(const char *text, struct key_list *list, struct error *error);

#endif
