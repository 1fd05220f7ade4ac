// SPDX-License-Identifier: GPL-2.0
/* A small branch predictor, so that regular branches hit and random ones miss. */
#include "lab.h"

#define HISTORY_MASK 0xff
#define LIKELY_TAKEN 2
#define SURELY_TAKEN 3

static bool direction_missed(struct lab_predictor *predictor, uint64_t ip, bool taken)
{
	size_t slot = (ip ^ (predictor->history << 4)) % ARRAY_SIZE(predictor->confidence);
	uint8_t *confidence = &predictor->confidence[slot];
	bool predicted = *confidence >= LIKELY_TAKEN;

	if (taken && *confidence < SURELY_TAKEN)
		++*confidence;
	else if (!taken && *confidence)
		--*confidence;
	predictor->history = (predictor->history << 1 | taken) & HISTORY_MASK;
	return predicted != taken;
}

static bool target_missed(struct lab_predictor *predictor, uint64_t ip, uint64_t target)
{
	uint64_t *previous = &predictor->targets[ip % ARRAY_SIZE(predictor->targets)];
	bool missed = *previous != target;

	*previous = target;
	return missed;
}

static uint64_t *return_slot(struct lab_predictor *predictor, unsigned int depth)
{
	return &predictor->returns[depth % ARRAY_SIZE(predictor->returns)];
}

bool lab_mispredicted(struct lab_predictor *predictor, const struct lab_instruction *branch,
		      uint64_t target)
{
	switch (branch->branch) {
	case LAB_CONDITIONAL:
	case LAB_NOT_TAKEN:
		return direction_missed(predictor, branch->ip, branch->branch == LAB_CONDITIONAL);
	case LAB_INDIRECT_JUMP:
		return target_missed(predictor, branch->ip, target);
	case LAB_INDIRECT_CALL:
		*return_slot(predictor, ++predictor->depth) = branch->next_ip;
		return target_missed(predictor, branch->ip, target);
	case LAB_CALL:
		if (target != branch->next_ip)
			*return_slot(predictor, ++predictor->depth) = branch->next_ip;
		return false;
	case LAB_RETURN:
		return *return_slot(predictor, predictor->depth--) != target;
	default:
		return false;
	}
}
