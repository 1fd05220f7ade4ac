// SPDX-License-Identifier: GPL-2.0
#include <json-c/json.h>
#include <math.h>

#include "pmureport/calltree.h"
#include "pmureport/formats/formats.h"
#include "pmureport/labels.h"
#include "pmureport/views.h"

static void set(struct json_object *object, const char *name, struct json_object *value)
{
	json_object_object_add_ex(object, name, value, JSON_C_OBJECT_ADD_CONSTANT_KEY);
}

static void set_count(struct json_object *object, const char *name, uint64_t count)
{
	set(object, name, json_object_new_uint64(count));
}

static void set_text(struct json_object *object, const char *name, const char *text)
{
	set(object, name, text ? json_object_new_string(text) : NULL);
}

static void set_percent(struct json_object *object, const char *name, double percent)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	snprintf(text, sizeof(text), "%.4f", percent);
	set(object, name, isnan(percent) ? NULL : json_object_new_double_s(percent, text));
}

static struct json_object *set_array(struct json_object *object, const char *name)
{
	struct json_object *array = json_object_new_array();

	set(object, name, array);
	return array;
}

static struct json_object *append_object(struct json_object *array)
{
	struct json_object *object = json_object_new_object();

	json_object_array_add(array, object);
	return object;
}

static void fill_graph(struct json_object *nodes, const GArray *tree, uint64_t total)
{
	for (size_t i = 0; i < tree->len; i++) {
		const struct call_node *node = calltree_node(tree, i);
		struct json_object *object = append_object(nodes);

		set_count(object, "depth", node->depth);
		set_text(object, "name", node->name);
		set_percent(object, "share", percent_of(node->weight, total));
	}
}

static void fill_row(struct json_object *object, const struct table *table, size_t row)
{
	for (size_t i = 0; i < table->columns->len; i++) {
		const struct column *column = table_column(table, i);
		const struct cell *cell = table_cell(table, row, i);

		if (column->kind == COLUMN_TEXT)
			set_text(object, column->name, cell->text);
		else if (column->kind == COLUMN_COUNT)
			set_count(object, column->name, cell->count);
		else
			set_percent(object, column->name, cell->percent);
	}
	if (table_graph(table, row))
		fill_graph(set_array(object, "call_graph"), table_graph(table, row)->tree,
			   table->total);
}

static struct json_object *table_as_json(const struct table *table)
{
	static const char *const kinds[] = {
		[COLUMN_TEXT] = "text", [COLUMN_COUNT] = "count", [COLUMN_PERCENT] = "percent"
	};
	struct json_object *object = json_object_new_object();
	struct json_object *columns, *rows;

	set_text(object, "title", table->title);
	columns = set_array(object, "columns");
	for (size_t i = 0; i < table->columns->len; i++) {
		struct json_object *column = append_object(columns);

		set_text(column, "name", table_column(table, i)->name);
		set_text(column, "heading", table_column(table, i)->heading);
		set_text(column, "kind", kinds[table_column(table, i)->kind]);
	}
	rows = set_array(object, "rows");
	for (size_t row = 0; row < table_rows(table); row++)
		fill_row(append_object(rows), table, row);
	set_count(object, "omitted", table->omitted);
	return object;
}

static struct json_object *contexts_as_json(const struct profile *profile)
{
	struct json_object *contexts = json_object_new_object();

	for (unsigned int context = 0; context < PMUSAMP_CONTEXT_COUNT; context++) {
		uint64_t weight = profile->weight_by_context[context];
		struct json_object *object = NULL;

		if (profile_shows_context(profile, context)) {
			object = json_object_new_object();
			set_count(object, "samples", profile->samples_by_context[context]);
			set_count(object, "event_count", weight);
			set_percent(object, "share", percent_of(weight, profile->weight));
		}
		set(contexts, context_name(context), object);
	}
	return contexts;
}

static void fill_event(struct json_object *event, const struct profiles *profiles,
		       const struct profile *profile)
{
	g_autoptr(GPtrArray) views = views_of(profiles, profile);
	struct json_object *tables = json_object_new_object();
	g_autofree char *name = profile_name(profile);

	set_text(event, "name", name);
	set_count(event, "samples", profile->samples);
	set_count(event, "samples_before_filters", profile->samples_seen);
	set_count(event, "event_count", profile->weight);
	set_count(event, "lost", profile_lost(profile));
	set_count(event, "branch_entries", profile->branch_entries);
	set(event, "contexts", profile->contexts_measurable ? contexts_as_json(profile) : NULL);
	set(event, "tables", tables);
	for (size_t i = 0; i < views->len; i++) {
		const struct table *table = views->pdata[i];

		set(tables, table->name, table_as_json(table));
	}
}

struct json_object *report_as_json(const struct profiles *profiles)
{
	const struct description *description = profiles->description;
	struct json_object *report = json_object_new_object();
	struct json_object *events;

	set_text(report, "command", description->command);
	set_text(report, "hostname", description->hostname);
	set_text(report, "release", description->release);
	set_count(report, "duration_ns", profiles_duration_ns(profiles));
	set_count(report, "throttles", description->throttles);
	events = set_array(report, "events");
	for (size_t i = 0; i < profiles->all->len; i++)
		fill_event(append_object(events), profiles, profile_at(profiles, i));
	return report;
}

void write_json(const struct profiles *profiles, FILE *out)
{
	struct json_object *report = report_as_json(profiles);
	int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
		    JSON_C_TO_STRING_NOSLASHESCAPE;

	fprintf(out, "%s\n", json_object_to_json_string_ext(report, style));
	json_object_put(report);
}
