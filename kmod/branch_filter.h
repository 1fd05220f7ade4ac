/* SPDX-License-Identifier: GPL-2.0 */
/* Splitting an event's branch filter between hardware and software, before the first sample. */
#ifndef PMUSAMP_BRANCH_FILTER_H
#define PMUSAMP_BRANCH_FILTER_H

#include <uapi/pmusamp.h>

#include "branch_class.h"

#define CLASS_BIT(name) (1U << BRANCH_##name)
#define ALL_CLASSES	((1U << BRANCH_CLASS_COUNT) - 1)

struct branch_filter {
	u32 classes;
	u32 kinds; /* what the hardware must record for this event */
	u8 levels;
	bool save_type;
	bool decodes;		/* for the class, or to correct a fused branch */
	bool hardware_suffices; /* for a stack of user branches with none of flags_tested */
	bool folds_thunks;
	bool call_stack;
	u64 flags_read;
	u64 flags_tested, flags_wanted;
	u64 flags_kept;
};

/* What a filter has to allow for on this machine. */
struct branch_machine {
	u32 thunk_kinds; /* see decode_thunk_kinds() */
	bool has_tsx;
	bool fuses_branches;
};

/* A way through a thunk is a direct call or jump, and then a branch of @thunk_kinds. */
static inline void branch_filter_add_thunks(struct branch_filter *filter, u32 thunk_kinds)
{
	u32 involved = CLASS_BIT(CALL) | CLASS_BIT(IND_CALL) | CLASS_BIT(IND_JUMP);

	if (thunk_kinds & BRANCH_KIND_RETURN)
		involved |= CLASS_BIT(RETURN);
	if (!thunk_kinds || !(filter->levels & PMUSAMP_LEVEL_KERNEL) ||
	    filter->classes == ALL_CLASSES || !(filter->classes & involved))
		return;

	filter->folds_thunks = true;
	filter->kinds |= BRANCH_KIND_CALL;
	if (filter->classes & (CLASS_BIT(IND_CALL) | CLASS_BIT(IND_JUMP)))
		filter->kinds |= thunk_kinds;
	if (filter->classes & CLASS_BIT(IND_JUMP))
		filter->kinds |= BRANCH_KIND_JUMP;
}

/* @request is PERF_SAMPLE_BRANCH_*; @levels is used unless that has its own. */
static inline void branch_filter_init(struct branch_filter *filter, u64 request, u8 levels,
				      const struct branch_machine *machine)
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
		{ PERF_SAMPLE_BRANCH_CALL_STACK, ALL_CLASSES,
		  BRANCH_KIND_CALL | BRANCH_KIND_IND_CALL | BRANCH_KIND_RETURN },
	};
	u64 tx = request & (PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX);
	size_t i;

	*filter = (struct branch_filter){
		.levels = (request & PERF_SAMPLE_BRANCH_USER ? PMUSAMP_LEVEL_USER : 0) |
			  (request & PERF_SAMPLE_BRANCH_KERNEL ? PMUSAMP_LEVEL_KERNEL : 0),
		.call_stack = request & PERF_SAMPLE_BRANCH_CALL_STACK,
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

	branch_filter_add_thunks(filter, machine->thunk_kinds);

	/* Only its IRET, a far branch, tells where the last NMI's direct branches end. */
	if ((filter->levels & PMUSAMP_LEVEL_KERNEL) &&
	    (filter->kinds & ~(BRANCH_KIND_IND_CALL | BRANCH_KIND_IND_JUMP)))
		filter->kinds |= BRANCH_KIND_FAR;

	/* A call stack that was put back after a context switch has no flags. */
	if (filter->call_stack)
		filter->flags_kept = 0;

	if (tx == PERF_SAMPLE_BRANCH_IN_TX || tx == PERF_SAMPLE_BRANCH_NO_TX) {
		filter->flags_tested = BRANCH_IN_TX;
		filter->flags_wanted = tx == PERF_SAMPLE_BRANCH_IN_TX ? BRANCH_IN_TX : 0;
	}
}

/* @kinds is what the hardware records, for all events together. */
static inline void branch_filter_finish(struct branch_filter *filter, u32 kinds,
					const struct branch_machine *machine)
{
	/* A far branch can be of any class; each other kind is one class. */
	bool exact = kinds == filter->kinds && !(kinds & BRANCH_KIND_FAR);
	bool needs_class = filter->save_type || (!exact && filter->classes != ALL_CLASSES);

	filter->decodes = needs_class ||
			  (machine->fuses_branches && (filter->classes & CLASS_BIT(COND)));
	filter->hardware_suffices = !needs_class && filter->levels == PMUSAMP_LEVEL_USER &&
				    !filter->flags_wanted;

	/* Hardware may record an abort whatever it was told. */
	if (machine->has_tsx && !(filter->classes & CLASS_BIT(ABORT)))
		filter->flags_tested |= BRANCH_ABORTED;

	filter->flags_read = filter->flags_kept | filter->flags_tested;
	if (needs_class && (filter->flags_read || machine->has_tsx))
		filter->flags_read |= BRANCH_ABORTED | BRANCH_TYPE;
}

#endif
