// SPDX-License-Identifier: GPL-2.0
/* Each branch instruction with its targets. A bin's extra counts the mispredicted. */
#include <math.h>

#include "pmureport/labels.h"
#include "pmureport/views.h"
#include "symbols/debug_info.h"

#define BRIEF_TARGETS 4

struct edge {
	struct place *site;
	struct place *target;
};

void branches_count(struct histogram *branches, const struct hit *hit)
{
	for (size_t i = 0; i < hit->sample->branch_count; i++) {
		const struct branch *branch = &hit->sample->branches[i];
		struct edge edge;
		struct bin *bin;

		/* Some kernels pad a stack with empty entries. */
		if (!branch->from && !branch->to)
			continue;
		edge.site = resolve_any(hit->resolver, hit->thread, branch->from);
		edge.target = resolve_any(hit->resolver, hit->thread, branch->to);
		bin = histogram_add(branches, &edge, sizeof(edge), 1);
		bin->extra += branch->flags & BRANCH_MISPREDICTED;
	}
}

static void add_site(struct table *table, const struct settings *settings, const struct bin *group)
{
	struct place *site = *(struct place *const *)group->key;

	table_add_percent(table, percent_of(group->count, table->total));
	label_place(table->label, site);
	table_add_label(table);
	if (!settings->overview)
		table_add_text(table, place_source_line(site) ?: "");
}

static void add_target(struct table *table, const struct profile *profile, const struct bin *group,
		       const struct bin *bin)
{
	bool has_flags = !(profile->attr->branch_sample_type & PERF_SAMPLE_BRANCH_NO_FLAGS);
	const struct edge *edge = bin->key;

	table_add_percent(table, percent_of(bin->count, group->count));
	table_add_count(table, bin->count);
	table_add_percent(table, has_flags ? percent_of(bin->extra, bin->count) : NAN);
	label_place(table->label, edge->target);
	table_add_label(table);
}

struct table *branches_table(const struct settings *settings, const struct profile *profile)
{
	struct table *table = table_new("branches", "Branches and their targets");
	struct histogram sites;
	size_t site_cells, shown;

	table_add_column(table, COLUMN_PERCENT, "site_share", "Branches");
	table_add_column(table, COLUMN_TEXT, "site", "Site");
	if (!settings->overview)
		table_add_column(table, COLUMN_TEXT, "srcline", "Source:Line");
	site_cells = table->columns->len;
	table_add_column(table, COLUMN_PERCENT, "target_share", "Share");
	table_add_column(table, COLUMN_COUNT, "count", "Count");
	table_add_column(table, COLUMN_PERCENT, "mispredicted", "Mispredicted");
	table_add_column(table, COLUMN_TEXT, "target", "Target");

	histogram_group(&profile->branches, offsetof(struct edge, target), &sites);
	for (size_t i = 0; i < sites.bins->len; i++)
		table->total += bin_at(sites.bins, i)->count;
	shown = bins_to_show(settings, sites.bins, table->total, true, table);

	for (size_t i = 0; i < shown; i++) {
		const struct bin *site = bin_at(sites.bins, i);
		const GPtrArray *targets = site->data;
		size_t count = settings->brief ? MIN(targets->len, BRIEF_TARGETS) : targets->len;

		for (size_t j = 0; j < count; j++) {
			if (j)
				table_repeat(table, site_cells);
			else
				add_site(table, settings, site);
			add_target(table, profile, site, bin_at(targets, j));
		}
	}
	histogram_free_groups(&sites);
	return table;
}
