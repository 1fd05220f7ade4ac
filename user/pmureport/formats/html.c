// SPDX-License-Identifier: GPL-2.0
/* One page that needs no other file: the report as JSON, and the script that shows it. */
#include <json-c/json.h>

#include "pmureport/calltree.h"
#include "pmureport/formats/formats.h"

/* Frames under this fraction of their context are left out, which bounds the page's size. */
#define SMALLEST_FRAME 10000

#define EMBED(name, file)                                                             \
	asm(".pushsection .rodata\n" #name ": .incbin \"user/pmureport/formats/" file \
	    "\"\n.byte 0\n.popsection");                                              \
	extern const char name[] /* NOLINT(bugprone-macro-parentheses) */

EMBED(page_markup, "page.html");
EMBED(page_style, "page.css");
EMBED(page_script, "page.js");

static GArray *build_flame(const struct profiles *profiles, const struct profile *profile)
{
	g_autoptr(GArray) starts = g_array_new(false, false, sizeof(struct path_start));
	struct calltree_plan plan = { profiles->catalog, profile, .least = UINT64_MAX };

	for (size_t i = 0; i < PMUSAMP_CONTEXT_COUNT; i++)
		plan.least_by_context[i] = profile->weight_by_context[i] / SMALLEST_FRAME + 1;
	for (size_t i = 0; i < profile->traces.bins->len; i++) {
		const struct trace *trace = bin_at(profile->traces.bins, i)->key;
		struct path_start start = { i, trace->depth };

		g_array_append_val(starts, start);
	}
	return calltree_build(&plan, starts);
}

/* Each node is [depth, name, weight in each context...]. */
static struct json_object *flame_as_json(const GArray *tree)
{
	struct json_object *nodes = json_object_new_array_ext(tree->len + 1);

	for (size_t i = 0; i < tree->len; i++) {
		const struct call_node *node = calltree_node(tree, i);
		struct json_object *row = json_object_new_array_ext(2 + PMUSAMP_CONTEXT_COUNT);

		json_object_array_add(row, json_object_new_uint64(node->depth));
		json_object_array_add(row, json_object_new_string(node->name));
		for (size_t j = 0; j < PMUSAMP_CONTEXT_COUNT; j++)
			json_object_array_add(row,
					      json_object_new_uint64(node->weight_by_context[j]));
		json_object_array_add(nodes, row);
	}
	return nodes;
}

/* Without a '<', no name can end the element or open a comment in it. */
static void write_script_data(const char *json, FILE *out)
{
	for (; *json; json++) {
		if (*json == '<')
			fputs("\\u003c", out);
		else
			putc_unlocked(*json, out);
	}
}

void write_html(const struct profiles *profiles, FILE *out)
{
	struct json_object *report = report_as_json(profiles);
	struct json_object *events = json_object_object_get(report, "events");

	for (size_t i = 0; i < profiles->all->len; i++) {
		g_autoptr(GArray) tree = build_flame(profiles, profile_at(profiles, i));

		json_object_object_add(json_object_array_get_idx(events, i), "flame",
				       flame_as_json(tree));
	}

	fprintf(out, "%s<style>\n%s</style>\n<script id=\"report\" type=\"application/json\">",
		page_markup, page_style);
	write_script_data(json_object_to_json_string_ext(report, JSON_C_TO_STRING_PLAIN), out);
	fprintf(out, "</script>\n<script>\n%s</script>\n", page_script);
	json_object_put(report);
}
