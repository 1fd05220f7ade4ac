// SPDX-License-Identifier: GPL-2.0
/* Which tables a report has, and how long they are. */
#include "pmureport/views.h"

#include "syntax/registers.h"

#define BRIEF_SECTION_ROWS 8

GPtrArray *views_of(const struct profiles *profiles, const struct profile *profile)
{
	GPtrArray *tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
	const struct settings *settings = profiles->settings;

	if (settings->tables & TABLE_HOT && profile->traces.bins->len)
		g_ptr_array_add(tables, hot_table(profiles, profile));
	if (profile->branches.bins->len)
		g_ptr_array_add(tables, branches_table(settings, profile));
	if (profile->registers.bins->len)
		g_ptr_array_add(tables, registers_table(settings, profile));
	if (profile->aborts.bins->len)
		g_ptr_array_add(tables, aborts_table(settings, profile));
	return tables;
}

/* What the chosen events have between them. */
struct holdings {
	uint64_t fields;
	uint64_t registers;
	bool branches;
	bool contexts;
	bool stacks;
};

static struct holdings holdings_of(const struct settings *settings,
				   const struct description *description)
{
	struct holdings has = {};

	for (size_t i = 0; i < description->events->len; i++) {
		const struct recorded_event *event = description_event(description, i);

		if (!filter_wants_event(&settings->filter, event))
			continue;
		has.fields |= event->attr.sample_type;
		has.registers |= event->attr.sample_regs_intr | event->attr.sample_regs_user;
		has.branches |= has_branches(&event->attr);
		has.contexts |= !!event->contexts_measurable;
		has.stacks |= event_has_stacks(event);
	}
	return has;
}

int views_check(const struct settings *settings, const struct description *description,
		struct error *error)
{
	const struct holdings has = holdings_of(settings, description);
	uint64_t missing_registers = settings->registers & ~has.registers;
	unsigned int tables = settings->overview ? 0 : settings->tables;
	unsigned int keys = settings->keys.keeps;

	if (!has.branches && (tables & TABLE_BRANCHES || keys & KEEP_BRANCH))
		return fail(error, "this recording has no branches; record with -b or -j.");
	if (!(has.fields & PERF_SAMPLE_TRANSACTION) &&
	    (tables & TABLE_ABORTS || keys & KEEP_TRANSACTION))
		return fail(
			error,
			"this recording has no transactions; record with -e cpu/tx-abort/pp --transaction -W.");
	if (missing_registers)
		return fail(error, "this recording lacks the register '%s'; record with -I.",
			    register_name(__builtin_ctzll(missing_registers)));
	if (keys & KEEP_CONTEXT && !has.contexts)
		return fail(error, "-s context needs contexts, which only pmurec records.");
	if (keys & KEEP_CPU && !(has.fields & PERF_SAMPLE_CPU))
		return fail(error, "-s cpu needs each sample's CPU; record with --sample-cpu.");
	if (keys & KEEP_WEIGHT && !(has.fields & PERF_SAMPLE_WEIGHT_TYPE))
		return fail(error, "-s weight needs each sample's weight; record with -W.");
	if (!has.stacks && settings_want_stacks(settings))
		notice("this recording has no call chains, so each stack is one function; record with -g.");
	return 0;
}

size_t bins_to_show(const struct settings *settings, const GPtrArray *bins, uint64_t total,
		    bool is_secondary, struct table *table)
{
	size_t above_limit = 0, top = settings->top;

	if (is_secondary && settings->brief)
		top = BRIEF_SECTION_ROWS;
	while (above_limit < bins->len &&
	       percent_of(bin_at(bins, above_limit)->weight, total) >= settings->percent_limit)
		above_limit++;
	table->omitted = above_limit - MIN(above_limit, top);
	return above_limit - table->omitted;
}
