/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_CALLTREE_H
#define PMUREPORT_CALLTREE_H

#include "pmureport/profile.h"

/* A tree is a GArray of these, each followed by its descendants, the heaviest sibling first. */
struct call_node {
	const char *name;
	uint64_t weight;
	uint64_t weight_by_context[PMUSAMP_CONTEXT_COUNT];
	uint64_t ending; /* the weight of the paths that go no further */
	uint32_t depth;
	bool last; /* of its siblings */
};

/* Where in which of a profile's traces a path begins. One past the outermost frame is the comm. */
struct path_start {
	uint32_t trace;
	uint32_t frame;
};

struct calltree_plan {
	const struct catalog *catalog;
	const struct profile *profile;
	bool towards_callers;

	/* A node stays if it has this much weight in all, or in some context. */
	uint64_t least;
	uint64_t least_by_context[PMUSAMP_CONTEXT_COUNT]; /* 0 for no such rule */
};

/* starts is a GArray of struct path_start. */
GArray *calltree_build(const struct calltree_plan *plan, const GArray *starts);

static inline const struct call_node *calltree_node(const GArray *tree, size_t index)
{
	return &g_array_index(tree, struct call_node, index);
}

#endif
