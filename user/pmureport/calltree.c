// SPDX-License-Identifier: GPL-2.0
/*
 * Grows a tree from the root by dealing its paths out to the children. Light nodes are dropped
 * before their descendants are looked at, so the work follows what is shown.
 */
#include "pmureport/calltree.h"

struct path {
	const struct bin *bin;
	struct path *next;
	int frame;
};

/* A node whose descendants are still to be worked out. */
struct bud {
	struct call_node node;
	struct path *paths; /* that go on */
};

struct builder {
	const struct calltree_plan *plan;
	GArray *buds;	     /* a stack */
	GHashTable *by_name; /* the index of each bud being dealt to, plus one */
};

static struct bud *bud_at(const struct builder *builder, size_t index)
{
	return &g_array_index(builder->buds, struct bud, index);
}

static const char *name_at(const struct builder *builder, const struct path *path)
{
	const struct trace *trace = path->bin->key;

	if (path->frame == trace->depth)
		return trace->comm;
	return catalog_place(builder->plan->catalog, trace->frames[path->frame])->function->name;
}

static struct bud *bud_named(struct builder *builder, const char *name, uint32_t depth)
{
	size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->by_name, name));

	if (!number) {
		struct bud bud = { .node = { .name = name, .depth = depth } };

		g_array_append_val(builder->buds, bud);
		number = builder->buds->len;
		g_hash_table_insert(builder->by_name, (void *)name, GSIZE_TO_POINTER(number));
	}
	return bud_at(builder, number - 1);
}

static void pass_through(const struct builder *builder, struct bud *bud, struct path *path)
{
	const struct trace *trace = path->bin->key;
	uint64_t weight = path->bin->weight;

	bud->node.weight += weight;
	bud->node.weight_by_context[trace->context] += weight;
	path->frame += builder->plan->towards_callers ? 1 : -1;
	if (path->frame < 0 || path->frame >= trace->depth) {
		bud->node.ending += weight;
	} else {
		path->next = bud->paths;
		bud->paths = path;
	}
}

static bool is_heavy_enough(const struct calltree_plan *plan, const struct call_node *node)
{
	for (size_t i = 0; i < PMUSAMP_CONTEXT_COUNT; i++)
		if (plan->least_by_context[i] &&
		    node->weight_by_context[i] >= plan->least_by_context[i])
			return true;
	return node->weight >= plan->least;
}

static int lighter_first(const void *left, const void *right)
{
	const struct bud *a = left, *b = right;

	return COMPARE(a->node.weight, b->node.weight) ?: strcmp(b->node.name, a->node.name);
}

/* Pushes the children so that the heaviest is on top. */
static void deal(struct builder *builder, struct path *paths, uint32_t depth)
{
	size_t first = builder->buds->len, kept = first;
	struct bud *bud = NULL;

	for (struct path *path = paths, *next; path; path = next) {
		const char *name = name_at(builder, path);

		next = path->next;
		if (!bud || bud->node.name != name)
			bud = bud_named(builder, name, depth);
		pass_through(builder, bud, path);
	}

	for (size_t i = first; i < builder->buds->len; i++) {
		g_hash_table_remove(builder->by_name, bud_at(builder, i)->node.name);
		if (is_heavy_enough(builder->plan, &bud_at(builder, i)->node))
			*bud_at(builder, kept++) = *bud_at(builder, i);
	}
	g_array_set_size(builder->buds, kept);
	if (kept > first) {
		qsort(bud_at(builder, first), kept - first, sizeof(struct bud), lighter_first);
		bud_at(builder, first)->node.last = true;
	}
}

GArray *calltree_build(const struct calltree_plan *plan, const GArray *starts)
{
	GArray *tree = g_array_new(false, false, sizeof(struct call_node));
	struct path *paths = g_new(struct path, starts->len);
	struct builder builder = {
		.plan = plan,
		.buds = g_array_new(false, false, sizeof(struct bud)),
		.by_name = g_hash_table_new(NULL, NULL),
	};

	for (size_t i = 0; i < starts->len; i++) {
		const struct path_start *start = &g_array_index(starts, struct path_start, i);

		paths[i] = (struct path){
			.bin = bin_at(plan->profile->traces.bins, start->trace),
			.next = i + 1 < starts->len ? &paths[i + 1] : NULL,
			.frame = start->frame,
		};
	}

	deal(&builder, paths, 0);
	while (builder.buds->len) {
		struct bud bud = *bud_at(&builder, builder.buds->len - 1);

		g_array_set_size(builder.buds, builder.buds->len - 1);
		g_array_append_val(tree, bud.node);
		deal(&builder, bud.paths, bud.node.depth + 1);
	}
	g_array_unref(builder.buds);
	g_hash_table_unref(builder.by_name);
	g_free(paths);
	return tree;
}
