/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_READ_SAMPLE_H
#define PERFDATA_READ_SAMPLE_H

#include "perfdata/read/description.h"
#include "uapi/pmusamp.h"

/* What a sample has in place of a pid, tid or CPU that was not recorded. */
#define NOT_RECORDED UINT32_MAX

struct branch {
	loose_u64 from;
	loose_u64 to;
	loose_u64 flags;
};

#define BRANCH_MISPREDICTED  (1 << 0)
#define BRANCH_PREDICTED     (1 << 1)
#define BRANCH_IN_TX	     (1 << 2)
#define BRANCH_ABORT	     (1 << 3)
#define BRANCH_CYCLES(flags) ((flags) >> 4 & 0xffff)
#define BRANCH_TYPE(flags)   ((flags) >> 20 & 0xf)

struct registers {
	uint64_t abi;
	uint64_t mask; /* 0 if the sample has none */
	const loose_u64 *values;
};

/* Its pointers lead into the record. */
struct sample {
	const struct recorded_event *event;
	uint16_t mode; /* PERF_RECORD_MISC_KERNEL and so on */
	enum pmusamp_context context;
	uint32_t pid;
	uint32_t tid;
	uint32_t cpu;
	uint64_t ip;
	uint64_t time;
	uint64_t address;
	uint64_t period;
	uint64_t weight;
	uint64_t transaction;

	const loose_u64 *chain;
	size_t chain_length;
	const struct branch *branches; /* newest first */
	size_t branch_count;
	struct registers interrupt_regs;
	struct registers user_regs;
	struct cursor user_stack;
};

/* body is what follows the record's header. Returns false if it is damaged. */
bool sample_decode(const struct description *description, uint16_t misc, struct cursor body,
		   struct sample *sample);

/* When any record of the kernel's happened; 0 if it doesn't say. */
uint64_t record_time(const struct description *description, uint32_t type, struct cursor body);

/* The event that a record of the kernel's belongs to, or NULL. */
struct recorded_event *record_event(const struct description *description, uint32_t type,
				    struct cursor body);

static inline bool registers_get(const struct registers *registers, unsigned int number,
				 uint64_t *value)
{
	uint64_t bit = 1ULL << number;

	if (!(registers->mask & bit))
		return false;
	*value = registers->values[__builtin_popcountll(registers->mask & (bit - 1))];
	return true;
}

#endif
