/* SPDX-License-Identifier: GPL-2.0 */
/* Splitting an event's branch filter between hardware and software, before the first sample. */
#ifndef PMUSAMP_BRANCH_FILTER_H
#define PMUSAMP_BRANCH_FILTER_H

#include <linux/kernel.h>
#include <uapi/pmusamp.h>

#include "branch_class.h"

#define CLASS_BIT(name) (1U << BRANCH_##name)
#define ALL_CLASSES	((1U << BRANCH_CLASS_COUNT) - 1)

struct branch_filter {
	u32 classes;
	u32 kinds; /* what the hardware must record for this event */
	u8 levels;
	bool save_type;
	bool decodes; /* the hardware's filter is not enough */
	bool reads_flags;
	u64 flags_tested, flags_wanted;
	u64 flags_kept;
};

/* @request is PERF_SAMPLE_BRANCH_*; @levels is used unless that has its own. */
static inline void branch_filter_init(struct branch_filter *filter, u64 request, u8 levels)
{
	static const struct {
		u64 request;
		u32 classes, kinds;
	} meanings[] = {
		{ PERF_SAMPLE_BRANCH_ANY, ALL_CLASSES, BRANCH_KIND_ALL },
		{ PERF_SAMPLE_BRANCH_ANY_CALL,
		  CLASS_BIT(CALL) | CLASS_BIT(IND_CALL) | CLASS_BIT(SYSCALL) | CLASS_BIT(INT) |
			  CLASS_BIT(IRQ),
		  BRANCH_KIND_CALL | BRANCH_KIND_IND_CALL | BRANCH_KIND_FAR },
		{ PERF_SAMPLE_BRANCH_ANY_RETURN,
		  CLASS_BIT(RETURN) | CLASS_BIT(SYSRET) | CLASS_BIT(IRET),
		  BRANCH_KIND_RETURN | BRANCH_KIND_FAR },
		{ PERF_SAMPLE_BRANCH_CALL, CLASS_BIT(CALL) | CLASS_BIT(SYSCALL) | CLASS_BIT(INT),
		  BRANCH_KIND_CALL | BRANCH_KIND_FAR },
		{ PERF_SAMPLE_BRANCH_IND_CALL, CLASS_BIT(IND_CALL), BRANCH_KIND_IND_CALL },
		{ PERF_SAMPLE_BRANCH_IND_JUMP, CLASS_BIT(IND_JUMP), BRANCH_KIND_IND_JUMP },
		{ PERF_SAMPLE_BRANCH_COND, CLASS_BIT(COND), BRANCH_KIND_COND },
		{ PERF_SAMPLE_BRANCH_ABORT_TX, CLASS_BIT(ABORT), BRANCH_KIND_FAR },
	};
	u64 tx = request & (PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX);
	size_t i;

	*filter = (struct branch_filter){
		.levels = (request & PERF_SAMPLE_BRANCH_USER ? PMUSAMP_LEVEL_USER : 0) |
			  (request & PERF_SAMPLE_BRANCH_KERNEL ? PMUSAMP_LEVEL_KERNEL : 0),
		.save_type = request & PERF_SAMPLE_BRANCH_TYPE_SAVE,
		.flags_kept = (request & PERF_SAMPLE_BRANCH_NO_FLAGS ? 0 : BRANCH_OUTCOME) |
			      (request & PERF_SAMPLE_BRANCH_NO_CYCLES ? 0 : BRANCH_CYCLES),
	};
	if (!filter->levels)
		filter->levels = levels;

	for (i = 0; i < ARRAY_SIZE(meanings); i++) {
		if (request & meanings[i].request) {
			filter->classes |= meanings[i].classes;
			filter->kinds |= meanings[i].kinds;
		}
	}

	/* Only its IRET, a far branch, tells where the last NMI's conditional branches end. */
	if ((filter->levels & PMUSAMP_LEVEL_KERNEL) && (filter->kinds & BRANCH_KIND_COND))
		filter->kinds |= BRANCH_KIND_FAR;

	if (tx == PERF_SAMPLE_BRANCH_IN_TX || tx == PERF_SAMPLE_BRANCH_NO_TX) {
		filter->flags_tested = BRANCH_IN_TX;
		filter->flags_wanted = tx == PERF_SAMPLE_BRANCH_IN_TX ? BRANCH_IN_TX : 0;
	}
}

/* @kinds is what the hardware records, for all events together. */
static inline void branch_filter_finish(struct branch_filter *filter, u32 kinds, bool has_tsx)
{
	/* A far branch can be of any class; each other kind is one class. */
	bool exact = kinds == filter->kinds && !(kinds & BRANCH_KIND_FAR);

	filter->decodes = filter->save_type || (!exact && filter->classes != ALL_CLASSES);

	/* Hardware may record an abort whatever it was told. */
	if (has_tsx && !(filter->classes & CLASS_BIT(ABORT)))
		filter->flags_tested |= BRANCH_ABORTED;
	filter->reads_flags = filter->flags_kept || filter->flags_tested ||
			      (has_tsx && filter->decodes);
}

#endif
