/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_TABLE_H
#define PMUREPORT_TABLE_H

#include <glib.h>

#include "util/base.h"

enum column_kind {
	COLUMN_TEXT,
	COLUMN_COUNT,
	COLUMN_PERCENT
};

struct column {
	enum column_kind kind;
	const char *name; /* for programs */
	const char *heading;
};

struct cell {
	union {
		const char *text;
		uint64_t count;
		double percent; /* NAN if it is not known */
	};
	bool repeats; /* the cell above, so people need not see it */
};

struct call_graph {
	GArray *tree;	 /* see calltree.h */
	uint64_t weight; /* of its row */
};

/* What a view has to say, whatever the format. Add the columns, then the cells row by row. */
struct table {
	const char *name;
	const char *title;
	GArray *columns;
	GArray *cells;
	GArray *graphs;	  /* of the first rows */
	uint64_t total;	  /* the weight that is 100% in them */
	uint64_t omitted; /* rows that --top cut off */
	GStringChunk *strings;
	GString *label; /* for table_add_label() */
};

struct table *table_new(const char *name, const char *title);
void table_free(struct table *table);

void table_add_column(struct table *table, enum column_kind kind, const char *name,
		      const char *heading);

void table_add_text(struct table *table, const char *text);
void table_add_count(struct table *table, uint64_t count);
void table_add_percent(struct table *table, double percent);

/* Adds what has been written to table->label, and empties that. */
void table_add_label(struct table *table);

/* Begins a row with the first cells of the previous one. */
void table_repeat(struct table *table, size_t cells);

static inline size_t table_rows(const struct table *table)
{
	return table->columns->len ? table->cells->len / table->columns->len : 0;
}

static inline const struct column *table_column(const struct table *table, size_t column)
{
	return &g_array_index(table->columns, struct column, column);
}

static inline const struct cell *table_cell(const struct table *table, size_t row, size_t column)
{
	return &g_array_index(table->cells, struct cell, row * table->columns->len + column);
}

static inline const struct call_graph *table_graph(const struct table *table, size_t row)
{
	return row < table->graphs->len ? &g_array_index(table->graphs, struct call_graph, row) :
					  NULL;
}

#endif
