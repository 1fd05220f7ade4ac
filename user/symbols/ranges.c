// SPDX-License-Identifier: GPL-2.0
#include "symbols/ranges.h"

/* Keys are the ranges' ends, so that the upper bound of an address is the range it may lie in. */
static int compare_ends(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
	return COMPARE(GPOINTER_TO_SIZE(left), GPOINTER_TO_SIZE(right));
}

struct ranges *ranges_new(void)
{
	struct ranges *ranges = g_new0(struct ranges, 1);

	ranges->tree = g_tree_new_full(compare_ends, NULL, NULL, g_free);
	return ranges_share(ranges);
}

struct ranges *ranges_share(struct ranges *ranges)
{
	ranges->holders++;
	return ranges;
}

void ranges_release(struct ranges *ranges)
{
	if (--ranges->holders)
		return;
	g_tree_unref(ranges->tree);
	g_free(ranges);
}

static void insert_part(GTree *tree, const struct range *range, uint64_t start, uint64_t end)
{
	struct range part = *range;

	if (start >= end)
		return;
	part.offset += start - range->start;
	part.start = start;
	part.end = end;
	g_tree_insert(tree, GSIZE_TO_POINTER(end), g_memdup2(&part, sizeof(part)));
}

static const struct range *first_ending_after(GTree *tree, uint64_t address)
{
	GTreeNode *node = g_tree_upper_bound(tree, GSIZE_TO_POINTER(address));

	return node ? g_tree_node_value(node) : NULL;
}

static struct ranges *take_own_copy(struct ranges *shared)
{
	struct ranges *own = ranges_new();

	for (GTreeNode *node = g_tree_node_first(shared->tree); node;
	     node = g_tree_node_next(node)) {
		const struct range *range = g_tree_node_value(node);

		insert_part(own->tree, range, range->start, range->end);
	}
	ranges_release(shared);
	return own;
}

bool ranges_put(struct ranges **ranges, const struct range *range)
{
	bool stale = (*ranges)->holders > 1;
	const struct range *next;
	GTree *tree;

	if (range->start >= range->end)
		return false;
	if (stale)
		*ranges = take_own_copy(*ranges);

	(*ranges)->last_found = NULL;
	tree = (*ranges)->tree;
	while ((next = first_ending_after(tree, range->start)) && next->start < range->end) {
		struct range old = *next;

		g_tree_remove(tree, GSIZE_TO_POINTER(old.end));
		insert_part(tree, &old, old.start, range->start);
		insert_part(tree, &old, range->end, old.end);
		stale = true;
	}
	insert_part(tree, range, range->start, range->end);
	return stale;
}

static bool holds(const struct range *range, uint64_t address)
{
	return range && range->start <= address && address < range->end;
}

const struct range *ranges_find(struct ranges *ranges, uint64_t address)
{
	if (!holds(ranges->last_found, address)) {
		const struct range *range = first_ending_after(ranges->tree, address);

		if (!holds(range, address))
			return NULL;
		ranges->last_found = range;
	}
	return ranges->last_found;
}
