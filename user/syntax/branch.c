// SPDX-License-Identifier: GPL-2.0
#include "syntax/branch.h"

#include "syntax/word.h"
#include "uapi/pmusamp.h"

static const struct keyword filters[] = {
	{ "any", PERF_SAMPLE_BRANCH_ANY, NULL },
	{ "any_call", PERF_SAMPLE_BRANCH_ANY_CALL, NULL },
	{ "any_ret", PERF_SAMPLE_BRANCH_ANY_RETURN, NULL },
	{ "call", PERF_SAMPLE_BRANCH_CALL, NULL },
	{ "ind_call", PERF_SAMPLE_BRANCH_IND_CALL, NULL },
	{ "ind_jmp", PERF_SAMPLE_BRANCH_IND_JUMP, NULL },
	{ "cond", PERF_SAMPLE_BRANCH_COND, NULL },
	{ "abort_tx", PERF_SAMPLE_BRANCH_ABORT_TX, NULL },
	{ "in_tx", PERF_SAMPLE_BRANCH_IN_TX, NULL },
	{ "no_tx", PERF_SAMPLE_BRANCH_NO_TX, NULL },
	{ "u", PERF_SAMPLE_BRANCH_USER, NULL },
	{ "k", PERF_SAMPLE_BRANCH_KERNEL, NULL },
	{ "hv", PERF_SAMPLE_BRANCH_HV, NULL },
	{ "no_flags", PERF_SAMPLE_BRANCH_NO_FLAGS, NULL },
	{ "no_cycles", PERF_SAMPLE_BRANCH_NO_CYCLES, NULL },
	{ "save_type", PERF_SAMPLE_BRANCH_TYPE_SAVE, NULL },
	{ "stack", PERF_SAMPLE_BRANCH_CALL_STACK, NULL },
	{ "hw_index", 0, "call stacks are not stitched together" },
	{ "priv", 0, "x86 does not record it" },
	{ "counter", 0, "branch records carry no event counts here" },
	{}
};

/* A call stack is made of calls and returns, so naming those beside it changes nothing. */
static int settle_call_stack(uint64_t *filter, struct error *error)
{
	*filter &= ~(PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_ANY_RETURN);
	if ((*filter & PMUSAMP_BRANCH_KINDS) != PERF_SAMPLE_BRANCH_CALL_STACK ||
	    *filter & (PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX))
		return fail(error, "-j stack keeps every open call, and cannot be narrowed.");
	if (*filter & PERF_SAMPLE_BRANCH_KERNEL)
		return fail(error, "-j stack keeps user calls only; add -g for the kernel's.");
	*filter |= PERF_SAMPLE_BRANCH_USER;
	return 0;
}

int parse_branch_filter(const char *text, uint64_t *filter, struct error *error)
{
	*filter = 0;
	for (struct word rest = word_of(text); rest.text;) {
		const struct keyword *keyword = keyword_parse(filters, word_split(&rest, ','),
							      "branch filter", error);

		if (!keyword)
			return -1;
		*filter |= keyword->value;
	}
	if (*filter & PERF_SAMPLE_BRANCH_CALL_STACK)
		return settle_call_stack(filter, error);
	if (!(*filter & PMUSAMP_BRANCH_KINDS))
		*filter |= PERF_SAMPLE_BRANCH_ANY;
	return 0;
}
