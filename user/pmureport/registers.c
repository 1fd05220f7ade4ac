// SPDX-License-Identifier: GPL-2.0
/* The values that registers had in each function. */
#include "syntax/registers.h"

#include <inttypes.h>

#include "pmureport/labels.h"
#include "pmureport/views.h"

#define VALUES_SHOWN 5

struct reading {
	struct place *function;
	uint64_t number;
	uint64_t value;
};

static bool read_register(const struct sample *sample, unsigned int number, uint64_t *value)
{
	if (registers_get(&sample->interrupt_regs, number, value))
		return true;
	/* The user's registers say nothing of a kernel function. */
	return sample->mode == PERF_RECORD_MISC_USER &&
	       registers_get(&sample->user_regs, number, value);
}

void registers_count(struct histogram *registers, const struct hit *hit, uint64_t wanted)
{
	struct reading reading = { .function = hit->place->function };

	for (; wanted; wanted &= wanted - 1) {
		reading.number = __builtin_ctzll(wanted);
		if (read_register(hit->sample, reading.number, &reading.value))
			histogram_add(registers, &reading, sizeof(reading), hit->sample->period);
	}
}

static void add_register(struct table *table, const struct bin *group)
{
	const GPtrArray *values = group->data;
	const struct reading *reading = bin_at(values, 0)->key;

	table_add_percent(table, percent_of(group->weight, table->total));
	label_function(table->label, reading->function);
	table_add_label(table);
	table_add_text(table, register_name(reading->number));
	table_add_count(table, values->len);
}

static void add_value(struct table *table, const struct bin *group, const struct bin *bin)
{
	const struct reading *reading = bin->key;

	table_add_percent(table, percent_of(bin->weight, group->weight));
	table_add_count(table, bin->count);
	g_string_append_printf(table->label, "0x%" PRIx64, reading->value);
	table_add_label(table);
}

struct table *registers_table(const struct settings *settings, const struct profile *profile)
{
	struct table *table = table_new("registers", "Commonest register values");
	size_t register_cells, shown;
	struct histogram groups;

	table_add_column(table, COLUMN_PERCENT, "symbol_share", "Overhead");
	table_add_column(table, COLUMN_TEXT, "symbol", "Symbol");
	table_add_column(table, COLUMN_TEXT, "register", "Register");
	table_add_column(table, COLUMN_COUNT, "distinct", "Distinct");
	register_cells = table->columns->len;
	table_add_column(table, COLUMN_PERCENT, "value_share", "Share");
	table_add_column(table, COLUMN_COUNT, "samples", "Samples");
	table_add_column(table, COLUMN_TEXT, "value", "Value");

	histogram_group(&profile->registers, offsetof(struct reading, value), &groups);
	table->total = profile->weight;
	shown = bins_to_show(settings, groups.bins, table->total, true, table);

	for (size_t i = 0; i < shown; i++) {
		const struct bin *group = bin_at(groups.bins, i);
		const GPtrArray *values = group->data;

		for (size_t j = 0; j < MIN(values->len, VALUES_SHOWN); j++) {
			if (j)
				table_repeat(table, register_cells);
			else
				add_register(table, group);
			add_value(table, group, bin_at(values, j));
		}
	}
	histogram_free_groups(&groups);
	return table;
}
