/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_STACK_H
#define SYMBOLS_STACK_H

#include "perfdata/read/sample.h"
#include "symbols/resolver.h"

/* More than a record's call chain can hold. */
#define STACK_MAX_FRAMES 8192

struct frame {
	uint64_t address;
	struct place *place;
};

/* The innermost frame comes first. */
struct stack {
	size_t depth;
	struct frame frames[STACK_MAX_FRAMES];
};

static inline bool event_has_stacks(const struct recorded_event *event)
{
	return event->attr.sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER) ||
	       event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
}

/* From whichever the sample has: a call chain, an LBR call stack or a copy of the user stack. */
void stack_of_sample(struct resolver *resolver, const struct thread *thread,
		     const struct sample *sample, struct stack *stack);

#endif
