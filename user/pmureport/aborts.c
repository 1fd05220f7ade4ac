// SPDX-License-Identifier: GPL-2.0
/* Aborted transactions. A sample stands for a period of aborts; a bin's extra is their cycles. */
#include <inttypes.h>

#include "pmureport/labels.h"
#include "pmureport/views.h"

struct abort_key {
	struct place *place;
	const char *cause;
	uint64_t code;
};

/* Several flags are set at once, so this takes the one that says most. */
static const char *cause_of(uint64_t transaction)
{
	if (transaction & PERF_TXN_CONFLICT)
		return "conflict";
	if (transaction & PERF_TXN_CAPACITY_WRITE)
		return "capacity-write";
	if (transaction & PERF_TXN_CAPACITY_READ)
		return "capacity-read";
	if (transaction >> PERF_TXN_ABORT_SHIFT)
		return "explicit";
	if (transaction & PERF_TXN_SYNC)
		return "instruction";
	return transaction & PERF_TXN_ASYNC ? "asynchronous" : "other";
}

void aborts_count(struct histogram *aborts, const struct hit *hit)
{
	const struct sample *sample = hit->sample;
	struct abort_key key = { hit->place, cause_of(sample->transaction),
				 sample->transaction >> PERF_TXN_ABORT_SHIFT };

	histogram_add(aborts, &key, sizeof(key), sample->period)->extra += sample->weight *
									   sample->period;
}

static void add_row(struct table *table, const struct bin *bin, uint64_t all_cycles)
{
	const struct abort_key *key = bin->key;

	table_add_percent(table, percent_of(bin->weight, table->total));
	table_add_count(table, bin->weight);
	if (all_cycles) {
		table_add_percent(table, percent_of(bin->extra, all_cycles));
		table_add_count(table, bin->extra);
	}
	table_add_text(table, key->cause);
	if (key->code)
		g_string_append_printf(table->label, "%#" PRIx64, key->code);
	table_add_label(table);
	label_place(table->label, key->place);
	table_add_label(table);
}

struct table *aborts_table(const struct settings *settings, const struct profile *profile)
{
	struct table *table = table_new("transactions", "Aborted transactions");
	GPtrArray *bins = profile->aborts.bins;
	uint64_t cycles = 0;
	size_t shown;

	for (size_t i = 0; i < bins->len; i++) {
		table->total += bin_at(bins, i)->weight;
		cycles += bin_at(bins, i)->extra;
	}

	table_add_column(table, COLUMN_PERCENT, "abort_share", "Share");
	table_add_column(table, COLUMN_COUNT, "aborts", "Aborts");
	if (cycles) {
		table_add_column(table, COLUMN_PERCENT, "cycle_share", "Waste");
		table_add_column(table, COLUMN_COUNT, "cycles", "Cycles wasted");
	}
	table_add_column(table, COLUMN_TEXT, "cause", "Cause");
	table_add_column(table, COLUMN_TEXT, "code", "Code");
	table_add_column(table, COLUMN_TEXT, "place", "Place");

	sort_bins(bins);
	shown = bins_to_show(settings, bins, table->total, true, table);
	for (size_t i = 0; i < shown; i++)
		add_row(table, bin_at(bins, i), cycles);
	return table;
}
