// SPDX-License-Identifier: GPL-2.0
#include "pmureport/table.h"

struct table *table_new(const char *name, const char *title)
{
	struct table *table = g_new(struct table, 1);

	*table = (struct table){
		.name = name,
		.title = title,
		.columns = g_array_new(false, false, sizeof(struct column)),
		.cells = g_array_new(false, false, sizeof(struct cell)),
		.graphs = g_array_new(false, false, sizeof(struct call_graph)),
		.strings = g_string_chunk_new(4096),
		.label = g_string_new(NULL),
	};
	return table;
}

void table_free(struct table *table)
{
	g_array_unref(table->columns);
	g_array_unref(table->cells);
	for (size_t i = 0; i < table->graphs->len; i++)
		g_array_unref(table_graph(table, i)->tree);
	g_array_unref(table->graphs);
	g_string_chunk_free(table->strings);
	g_string_free(table->label, true);
	g_free(table);
}

void table_add_column(struct table *table, enum column_kind kind, const char *name,
		      const char *heading)
{
	struct column column = { kind, name, heading };

	g_array_append_val(table->columns, column);
}

static void add_cell(struct table *table, struct cell cell)
{
	g_array_append_val(table->cells, cell);
}

void table_add_text(struct table *table, const char *text)
{
	add_cell(table, (struct cell){ .text = g_string_chunk_insert_const(table->strings, text) });
}

void table_add_count(struct table *table, uint64_t count)
{
	add_cell(table, (struct cell){ .count = count });
}

void table_add_percent(struct table *table, double percent)
{
	add_cell(table, (struct cell){ .percent = percent });
}

void table_add_label(struct table *table)
{
	table_add_text(table, table->label->str);
	g_string_truncate(table->label, 0);
}

void table_repeat(struct table *table, size_t cells)
{
	size_t above = table_rows(table) - 1;

	for (size_t i = 0; i < cells; i++) {
		struct cell cell = *table_cell(table, above, i);

		cell.repeats = true;
		add_cell(table, cell);
	}
}
