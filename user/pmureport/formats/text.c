// SPDX-License-Identifier: GPL-2.0
/* The report for people. As in perf's, every line but a table's rows begins with '#'. */
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

#include "pmureport/formats/formats.h"
#include "pmureport/labels.h"
#include "pmureport/views.h"

/* One long C++ name must not push every other row's next column off the screen. */
#define COLUMN_MAX_WIDTH 60
#define NUMBER_SIZE	 32

#define BOLD  "\033[1m"
#define FAINT "\033[2m"
#define PLAIN "\033[m"

struct text {
	const struct profiles *profiles;
	FILE *out;
	bool colour;
};

static void set_style(const struct text *text, const char *style)
{
	if (text->colour)
		fputs(style, text->out);
}

static const char *style_of(const char *name)
{
	static const char *const styles[] = { "\033[34m", "\033[33m", "\033[35m" };

	for (size_t context = 0; context < ARRAY_SIZE(styles); context++)
		if (name == context_name(context))
			return styles[context];
	return PLAIN;
}

static const char *cell_text(enum column_kind kind, const struct cell *cell, char *number)
{
	if (cell->repeats)
		return "";
	if (kind == COLUMN_TEXT)
		return cell->text;
	if (kind == COLUMN_COUNT)
		snprintf(number, NUMBER_SIZE, "%" PRIu64, cell->count);
	else if (isnan(cell->percent))
		return "-";
	else
		snprintf(number, NUMBER_SIZE, "%.2f%%", cell->percent);
	return number;
}

static int width_of(const char *string)
{
	return g_utf8_strlen(string, -1);
}

/* Text at the end of a line needs no padding. */
static bool is_ragged(const struct table *table, size_t index)
{
	return index + 1 == table->columns->len && table_column(table, index)->kind == COLUMN_TEXT;
}

static int column_width(const struct table *table, size_t index)
{
	const struct column *column = table_column(table, index);
	int width = width_of(column->heading);
	char number[NUMBER_SIZE];

	if (is_ragged(table, index))
		return 0;
	if (column->kind == COLUMN_PERCENT)
		return MAX(width, width_of("100.00%"));
	for (size_t row = 0; row < table_rows(table); row++) {
		int needed =
			width_of(cell_text(column->kind, table_cell(table, row, index), number));

		width = MAX(width, needed);
	}
	return MIN(width, COLUMN_MAX_WIDTH);
}

static void write_cell(const struct text *text, const struct table *table, size_t index, int width,
		       const char *string)
{
	bool is_text = table_column(table, index)->kind == COLUMN_TEXT;

	if (is_text)
		fputs(string, text->out);
	for (int padding = width ? width - width_of(string) : 0; padding > 0; padding--)
		putc_unlocked(' ', text->out);
	if (!is_text)
		fputs(string, text->out);
	set_style(text, PLAIN);
	fputs(index + 1 == table->columns->len ? "\n" : "  ", text->out);
}

static void write_row(const struct text *text, const struct table *table, const int *widths,
		      size_t row)
{
	char number[NUMBER_SIZE];

	fputs("  ", text->out);
	for (size_t i = 0; i < table->columns->len; i++) {
		const struct column *column = table_column(table, i);
		const struct cell *cell = table_cell(table, row, i);
		bool is_zero = column->kind == COLUMN_PERCENT && !cell->percent;

		set_style(text, is_zero ? FAINT : style_of(column->name));
		write_cell(text, table, i, widths[i], cell_text(column->kind, cell, number));
	}
	if (table_graph(table, row))
		write_text_graph(table_graph(table, row), text->profiles->settings, table->total,
				 text->out);
}

static void write_table(const struct text *text, const struct table *table)
{
	int *widths = g_new0(int, table->columns->len);

	fprintf(text->out, "\n# %s\n# ", table->title);
	for (size_t i = 0; i < table->columns->len; i++) {
		widths[i] = column_width(table, i);
		set_style(text, BOLD);
		write_cell(text, table, i, widths[i], table_column(table, i)->heading);
	}
	for (size_t row = 0; row < table_rows(table); row++)
		write_row(text, table, widths, row);
	g_free(widths);
	if (table->omitted)
		fprintf(text->out, "# ... and %" PRIu64 " more; --top 0 shows all.\n",
			table->omitted);
}

static void write_contexts(const struct text *text, const struct profile *profile)
{
	if (!profile->contexts_measurable) {
		fputs("# Contexts: not in this file; pmurec records them.\n", text->out);
		return;
	}
	for (unsigned int context = 0; context < PMUSAMP_CONTEXT_COUNT; context++) {
		bool shown = profile_shows_context(profile, context);

		if (!shown && context == PMUSAMP_CONTEXT_UNKNOWN)
			continue;
		fputs(context ? ", " : "# Contexts: ", text->out);
		set_style(text, style_of(context_name(context)));
		fprintf(text->out, "%s ", context_name(context));
		if (shown)
			fprintf(text->out, "%.2f%%",
				percent_of(profile->weight_by_context[context], profile->weight));
		else
			fputs(profile_context_absence(profile, context), text->out);
		set_style(text, PLAIN);
	}
	fputc('\n', text->out);
}

static void write_hints(const struct text *text, const struct profile *profile)
{
	if (event_has_stacks(profile->events->pdata[0]))
		fputs("# It has call chains: see -g, or --format html -o FILE.\n", text->out);
	if (profile->attr->sample_regs_intr)
		fputs("# It has registers: see --regs.\n", text->out);
}

static void write_profile(const struct text *text, const struct profile *profile)
{
	g_autoptr(GPtrArray) tables = views_of(text->profiles, profile);
	g_autofree char *name = profile_name(profile);

	fprintf(text->out, "\n# Event %s: %" PRIu64 " samples", name, profile->samples);
	if (profile->samples != profile->samples_seen)
		fprintf(text->out, " of %" PRIu64 " pass the filters", profile->samples_seen);
	fprintf(text->out, ", event count %" PRIu64, profile->weight);
	if (has_branches(profile->attr))
		fprintf(text->out, ", %" PRIu64 " branches", profile->branch_entries);
	fputc('\n', text->out);
	if (!profile->samples)
		return;

	write_contexts(text, profile);
	if (text->profiles->settings->brief)
		write_hints(text, profile);
	for (size_t i = 0; i < tables->len; i++)
		write_table(text, tables->pdata[i]);
}

static void write_header(const struct profiles *profiles, FILE *out)
{
	const struct description *description = profiles->description;
	uint64_t samples = 0, lost = 0;

	for (size_t i = 0; i < profiles->all->len; i++) {
		samples += profile_at(profiles, i)->samples_seen;
		lost += profile_lost(profile_at(profiles, i));
	}
	if (description->command)
		fprintf(out, "# %s\n", description->command);
	if (description->hostname && description->release)
		fprintf(out, "# On %s, Linux %s\n", description->hostname, description->release);
	fprintf(out,
		"# Duration %.3f s, %" PRIu64 " samples, %" PRIu64 " lost, throttled %" PRIu64
		" times\n",
		(double)profiles_duration_ns(profiles) / NSEC_PER_SEC, samples, lost,
		description->throttles);
	if (description->sideband_lost)
		fprintf(out,
			"# %" PRIu64
			" records of tasks and mappings were lost: names may be missing.\n",
			description->sideband_lost);
}

void write_text(const struct profiles *profiles, FILE *out)
{
	struct text text = { profiles, out, isatty(fileno(out)) && !getenv("NO_COLOR") };

	write_header(profiles, out);
	for (size_t i = 0; i < profiles->all->len; i++)
		write_profile(&text, profile_at(profiles, i));
}
