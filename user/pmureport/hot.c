// SPDX-License-Identifier: GPL-2.0
/* The main table: samples summed by the sort keys, with their call graphs. */
#include "pmureport/calltree.h"
#include "pmureport/labels.h"
#include "pmureport/views.h"

/* The data of a row's bin, whose weight includes the callees' with --children. */
struct row {
	struct origin origin; /* any one of its own, for the labels */
	uint64_t self;
	uint64_t by_context[PMUSAMP_CONTEXT_COUNT];
	const struct bin *last_trace; /* recursion counts once */
	GArray *starts;		      /* of its call graph's paths, if it gets one */
};

struct hot {
	const struct settings *settings;
	const struct catalog *catalog;
	const struct profile *profile;
	struct histogram rows;
	GPtrArray *row_memory;
};

typedef void (*row_visitor)(const struct hot *hot, struct bin *bin, struct path_start where);

static struct origin origin_for(const struct hot *hot, const struct sort_key *key,
				struct origin origin)
{
	if (key->of_target)
		origin.place = catalog_place(hot->catalog, origin.trace->frames[1]);
	return origin;
}

static struct bin *row_of(struct hot *hot, const struct trace *trace, size_t frame)
{
	struct origin origin = { trace, catalog_place(hot->catalog, trace->frames[frame]) };
	const struct key_list *keys = &hot->settings->keys;
	uint64_t values[MAX_KEYS];
	struct bin *bin;

	for (size_t i = 0; i < keys->count; i++) {
		struct origin seen = origin_for(hot, keys->keys[i], origin);

		values[i] = keys->keys[i]->value(&seen);
	}
	bin = histogram_bin(&hot->rows, values, keys->count * sizeof(values[0]));
	if (!bin->data) {
		struct row *row = g_new0(struct row, 1);

		row->origin = origin;
		bin->data = row;
		g_ptr_array_add(hot->row_memory, row);
	}
	return bin;
}

/* Visits each row that a trace counts for, at the innermost frame that belongs to it. */
static void visit_rows(struct hot *hot, row_visitor visit)
{
	const GPtrArray *traces = hot->profile->traces.bins;

	for (size_t i = 0; i < hot->row_memory->len; i++)
		((struct row *)hot->row_memory->pdata[i])->last_trace = NULL;

	for (size_t i = 0; i < traces->len; i++) {
		const struct trace *trace = bin_at(traces, i)->key;
		size_t frames = hot->settings->children == YES ? trace->depth : 1;

		for (size_t frame = 0; frame < frames; frame++) {
			struct bin *bin = row_of(hot, trace, frame);
			struct row *row = bin->data;

			if (row->last_trace != bin_at(traces, i))
				visit(hot, bin, (struct path_start){ i, frame });
			row->last_trace = bin_at(traces, i);
		}
	}
}

static void add_weight(const struct hot *hot, struct bin *bin, struct path_start where)
{
	const struct bin *samples = bin_at(hot->profile->traces.bins, where.trace);
	const struct trace *trace = samples->key;
	struct row *row = bin->data;

	bin->weight += samples->weight;
	row->by_context[trace->context] += samples->weight;
	if (!where.frame) {
		bin->count += samples->count;
		row->self += samples->weight;
	}
}

/* As in perf: callers first, a row's own samples show how they got there, the others where to. */
static void add_start(const struct hot *hot, struct bin *bin, struct path_start where)
{
	const struct trace *trace = bin_at(hot->profile->traces.bins, where.trace)->key;
	struct row *row = bin->data;

	if (hot->settings->callers_first == YES && !where.frame)
		where.frame = trace->depth - 1;
	if (row->starts)
		g_array_append_val(row->starts, where);
}

static void add_graphs(struct hot *hot, struct table *table, size_t shown)
{
	const struct settings *settings = hot->settings;
	double share = settings->graph_threshold / 100;
	struct calltree_plan plan = {
		.catalog = hot->catalog,
		.profile = hot->profile,
		.towards_callers = settings->callers_first == NO,
	};
	size_t graphs = 0;

	for (; graphs < shown; graphs++) {
		const struct bin *bin = bin_at(hot->rows.bins, graphs);
		struct row *row = bin->data;

		if (bin->weight < share * table->total)
			break;
		row->starts = g_array_new(false, false, sizeof(struct path_start));
	}
	visit_rows(hot, add_start);

	for (size_t i = 0; i < graphs; i++) {
		const struct bin *bin = bin_at(hot->rows.bins, i);
		struct call_graph graph = { .weight = bin->weight };
		struct row *row = bin->data;

		plan.least = share *
			     (settings->graph == GRAPH_FRACTAL ? bin->weight : table->total);
		graph.tree = calltree_build(&plan, row->starts);
		g_array_append_val(table->graphs, graph);
		g_array_unref(row->starts);
	}
}

/* With the key `context`, or a single context, the columns would only repeat the first. */
static uint32_t context_columns(const struct hot *hot)
{
	uint32_t contexts = 0;

	for (unsigned int context = 0; context < PMUSAMP_CONTEXT_COUNT; context++)
		contexts |= profile_shows_context(hot->profile, context) << context;
	contexts &= hot->settings->filter.contexts ?: UINT32_MAX;
	if (hot->settings->keys.keeps & KEEP_CONTEXT || __builtin_popcount(contexts) < 2)
		return 0;
	return contexts;
}

static bool shows_samples(const struct settings *settings)
{
	return settings->show_samples || settings->format != FORMAT_TEXT;
}

static void add_columns(const struct hot *hot, struct table *table, uint32_t contexts)
{
	const struct settings *settings = hot->settings;
	bool children = settings->children == YES;

	if (children)
		table_add_column(table, COLUMN_PERCENT, "children", "Children");
	table_add_column(table, COLUMN_PERCENT, "self", children ? "Self" : "Overhead");
	for (unsigned int context = 0; context < PMUSAMP_CONTEXT_COUNT; context++)
		if (contexts >> context & 1)
			table_add_column(table, COLUMN_PERCENT, context_name(context),
					 context_name(context));
	if (shows_samples(settings))
		table_add_column(table, COLUMN_COUNT, "samples", "Samples");
	for (size_t i = 0; i < settings->keys.count; i++)
		table_add_column(table, COLUMN_TEXT, settings->keys.keys[i]->name,
				 settings->keys.keys[i]->heading);
}

static void add_row(const struct hot *hot, struct table *table, uint32_t contexts,
		    const struct bin *bin)
{
	const struct settings *settings = hot->settings;
	const struct row *row = bin->data;

	if (settings->children == YES)
		table_add_percent(table, percent_of(bin->weight, table->total));
	table_add_percent(table, percent_of(row->self, table->total));
	for (unsigned int context = 0; context < PMUSAMP_CONTEXT_COUNT; context++)
		if (contexts >> context & 1)
			table_add_percent(table,
					  percent_of(row->by_context[context], table->total));
	if (shows_samples(settings))
		table_add_count(table, bin->count);
	for (size_t i = 0; i < settings->keys.count; i++) {
		struct origin origin = origin_for(hot, settings->keys.keys[i], row->origin);

		settings->keys.keys[i]->label(table->label, &origin);
		table_add_label(table);
	}
}

struct table *hot_table(const struct profiles *profiles, const struct profile *profile)
{
	struct table *table = table_new("hot", "Hottest");
	struct hot hot = {
		.settings = profiles->settings,
		.catalog = profiles->catalog,
		.profile = profile,
		.row_memory = g_ptr_array_new_with_free_func(g_free),
	};
	uint32_t contexts = context_columns(&hot);
	size_t shown;

	histogram_init(&hot.rows);
	visit_rows(&hot, add_weight);
	sort_bins(hot.rows.bins);

	table->total = profile->traces_weight;
	shown = bins_to_show(hot.settings, hot.rows.bins, table->total, false, table);
	add_columns(&hot, table, contexts);
	for (size_t i = 0; i < shown; i++)
		add_row(&hot, table, contexts, bin_at(hot.rows.bins, i));
	if (hot.settings->graph)
		add_graphs(&hot, table, shown);

	histogram_free(&hot.rows);
	g_ptr_array_unref(hot.row_memory);
	return table;
}
