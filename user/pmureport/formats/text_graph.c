// SPDX-License-Identifier: GPL-2.0
/* Call graphs as perf report draws them. */
#include "pmureport/calltree.h"
#include "pmureport/formats/formats.h"

#define MARGIN "            "

/* What a node's ancestors have left in the prefix, and the nearest one's weight. */
struct level {
	size_t prefix_length;
	uint64_t parent_weight;
};

struct walk {
	GArray *levels;
	GString *prefix;
};

static struct level enter(struct walk *walk, const struct call_node *node)
{
	struct level level = g_array_index(walk->levels, struct level, node->depth);

	g_string_truncate(walk->prefix, level.prefix_length);
	return level;
}

static void leave(struct walk *walk, uint32_t child_depth, uint64_t weight)
{
	struct level level = { walk->prefix->len, weight };

	g_array_set_size(walk->levels, child_depth);
	g_array_append_val(walk->levels, level);
}

/* A node that has all of its parent's weight only continues the parent's line. */
static void draw_node(struct walk *walk, const struct call_node *node, uint64_t total, FILE *out)
{
	struct level level = enter(walk, node);
	const char *prefix = walk->prefix->str;

	if (node->weight != level.parent_weight) {
		fprintf(out, "%s|\n%s%c--%.2f%%--%s\n", prefix, prefix, node->last ? ' ' : '|',
			percent_of(node->weight, total ?: level.parent_weight), node->name);
		g_string_append(walk->prefix, node->last ? "           " : "|          ");
	} else if (node->depth) {
		fprintf(out, "%s%s\n", prefix, node->name);
	} else {
		fprintf(out, "%s|\n%s---%s\n", prefix, prefix, node->name);
		g_string_append(walk->prefix, "   ");
	}
}

static void list_chain(struct walk *walk, const struct call_node *node,
		       const struct settings *settings, uint64_t total, FILE *out)
{
	bool folded = settings->graph == GRAPH_FOLDED;
	g_autofree char *name = folded ? folded_name(node->name) : g_strdup(node->name);
	double percent = percent_of(node->ending, total);

	enter(walk, node);
	g_string_append(walk->prefix, !folded ? "\n" MARGIN "    " : node->depth ? ";" : " ");
	g_string_append(walk->prefix, name);
	if (node->ending && percent >= settings->graph_threshold)
		fprintf(out, "%s%.2f%%%s\n", folded ? "" : MARGIN, percent, walk->prefix->str);
}

void write_text_graph(const struct call_graph *graph, const struct settings *settings,
		      uint64_t total, FILE *out)
{
	bool is_list = settings->graph == GRAPH_FLAT || settings->graph == GRAPH_FOLDED;
	struct walk walk = { g_array_new(false, false, sizeof(struct level)),
			     g_string_new(is_list ? "" : MARGIN) };

	leave(&walk, 0, graph->weight);
	for (size_t i = 0; i < graph->tree->len; i++) {
		const struct call_node *node = calltree_node(graph->tree, i);

		if (is_list)
			list_chain(&walk, node, settings, total, out);
		else
			draw_node(&walk, node, settings->graph == GRAPH_FRACTAL ? 0 : total, out);
		leave(&walk, node->depth + 1, node->weight);
	}
	if (graph->tree->len)
		fputc('\n', out);
	g_array_unref(walk.levels);
	g_string_free(walk.prefix, true);
}
