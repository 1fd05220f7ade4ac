// SPDX-License-Identifier: GPL-2.0
#include "symbols/stack.h"

#include "symbols/debug_info.h"
#include "symbols/unwind.h"

#define UNWIND_MAX_FRAMES 1024

struct walk {
	struct resolver *resolver;
	const struct thread *thread;
	struct stack *stack;
};

static inline struct place *push(const struct walk *walk, uint16_t mode, uint64_t address)
{
	struct place *place = resolve(walk->resolver, walk->thread, mode, address);
	struct stack *stack = walk->stack;

	if (stack->depth < STACK_MAX_FRAMES)
		stack->frames[stack->depth++] = (struct frame){ address, place };
	return place;
}

static uint16_t mode_of_marker(uint64_t marker)
{
	switch (marker) {
	case PERF_CONTEXT_KERNEL:
		return PERF_RECORD_MISC_KERNEL;
	case PERF_CONTEXT_USER:
		return PERF_RECORD_MISC_USER;
	default:
		return PERF_RECORD_MISC_CPUMODE_UNKNOWN;
	}
}

/* Stops after that many user frames, and returns how many there were. */
static size_t push_chain(const struct walk *walk, const struct sample *sample, size_t user_limit)
{
	uint16_t mode = PERF_RECORD_MISC_USER;
	size_t user_frames = 0;

	for (size_t i = 0; i < sample->chain_length; i++) {
		uint64_t address = sample->chain[i];

		if (address >= (uint64_t)PERF_CONTEXT_MAX) {
			mode = mode_of_marker(address);
			continue;
		}
		if (mode == PERF_RECORD_MISC_USER && user_frames++ == user_limit)
			return user_limit;
		push(walk, mode, address);
	}
	return user_frames;
}

static void push_lbr_stack(const struct walk *walk, const struct sample *sample)
{
	if (!push_chain(walk, sample, 1))
		push(walk, PERF_RECORD_MISC_USER,
		     sample->mode == PERF_RECORD_MISC_USER ? sample->ip : sample->branches[0].to);
	for (size_t i = 0; i < sample->branch_count; i++)
		if (sample->branches[i].from)
			push(walk, PERF_RECORD_MISC_USER, sample->branches[i].from);
}

static void push_unwound(const struct walk *walk, const struct sample *sample)
{
	struct unwinder unwinder;

	push_chain(walk, sample, 0);
	if (!unwind_begin(&unwinder, sample))
		return;
	for (size_t i = 0; i < UNWIND_MAX_FRAMES; i++) {
		struct place *place = push(walk, PERF_RECORD_MISC_USER, unwinder.address);

		if (!place_frame(place) || !unwind_step(&unwinder, place_frame(place)))
			break;
	}
}

void stack_of_sample(struct resolver *resolver, const struct thread *thread,
		     const struct sample *sample, struct stack *stack)
{
	const struct walk walk = { resolver, thread, stack };

	stack->depth = 0;
	if (sample->event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK &&
	    sample->branch_count)
		push_lbr_stack(&walk, sample);
	else if (sample->event->attr.sample_type & PERF_SAMPLE_STACK_USER && sample->user_regs.mask)
		push_unwound(&walk, sample);
	else
		push_chain(&walk, sample, SIZE_MAX);
}
