// SPDX-License-Identifier: GPL-2.0
/* perf stat's table, with each count's parts indented beneath it. */
#include <inttypes.h>

#include "pmustat/metrics.h"
#include "pmustat/report.h"

#define METRIC_COLUMN 50
#define NOISE_COLUMN  86
#define NAME_WIDTH    13

static int pad_to(FILE *file, int column, int wanted)
{
	return fprintf(file, "%*s", column < wanted ? wanted - column : 1, "");
}

static void print_ids(FILE *file, const char *kind, const struct pid_list *list)
{
	fprintf(file, "%s id '", kind);
	for (size_t i = 0; i < list->count; i++)
		fprintf(file, "%s%u", i ? "," : "", list->pids[i]);
	fputc('\'', file);
}

static bool has_cpu(const struct cpu_list *list, size_t cpu)
{
	return cpu / 32 < list->words && list->bits[cpu / 32] & 1U << (cpu % 32);
}

static void print_cpus(FILE *file, const struct cpu_list *list)
{
	const char *separator = "'CPU(s) ";

	for (size_t cpu = 0; cpu < 32 * list->words; cpu++) {
		size_t first = cpu;

		if (!has_cpu(list, cpu))
			continue;
		while (has_cpu(list, cpu + 1))
			cpu++;
		fprintf(file, "%s%zu", separator, first);
		if (cpu > first)
			fprintf(file, "-%zu", cpu);
		separator = ",";
	}
	fputc('\'', file);
}

static void print_command(FILE *file, char *const *command)
{
	for (char *const *word = command; *word; word++) {
		fputc(word == command ? '\'' : ' ', file);
		print_escaped(file, *word);
	}
	fputc('\'', file);
}

static void print_heading(const struct report *report)
{
	/* The plan's request has lost the tasks that ended. */
	const struct request *request = &report->options->request;
	FILE *file = report->file;

	fputs("\n Performance counter stats for ", file);
	if (request_has_targets(request)) {
		if (request->pids.count)
			print_ids(file, "process", &request->pids);
		if (request->pids.count && request->tids.count)
			fputs(" and ", file);
		if (request->tids.count)
			print_ids(file, "thread", &request->tids);
	} else if (request->cpus.words) {
		print_cpus(file, &request->cpus);
	} else if (report->plan->counts_command) {
		print_command(file, report->options->command);
	} else {
		fputs("'system wide'", file);
	}
	if (report->totals.runs > 1)
		fprintf(file, " (%" PRIu64 " runs)", report->totals.runs);
	fputs(":\n\n", file);
}

static int print_name(const struct report *report, size_t index, enum part part)
{
	uint64_t total = report_count(report, index, PART_TOTAL);
	int indent = part_is_vector(part) ? 4 : 2;
	int written;

	if (part == PART_TOTAL)
		return print_escaped(report->file, report_event(report, index)->name);
	written = fprintf(report->file, "%*s%s", indent, "", part_name(part));
	if (!total)
		return written;
	written += pad_to(report->file, written, NAME_WIDTH);
	return written + fprintf(report->file, "%6.2f%%",
				 100 * (double)report_count(report, index, part) / (double)total);
}

static void print_part(const struct report *report, size_t index, enum part part)
{
	const struct totals *totals = &report->totals;
	struct metric metric = metric_of(&report->plan->request.list, totals, index, part);
	uint64_t count = report_count(report, index, part);
	FILE *file = report->file;
	int column;

	if (report->options->interval_ms)
		fprintf(file, "%16.9f ", report->interval_end);
	if (event_is_clock(report_event(report, index)))
		column = fprintf(file, "%'18.2f", (double)count / 1e6);
	else
		column = fprintf(file, "%'18" PRIu64, count);
	column += fprintf(file, " %-4s ", report_unit(report, index));
	column += print_name(report, index, part);

	if (metric.unit) {
		column += pad_to(file, column, METRIC_COLUMN);
		column += fprintf(file, "# %8.3f %s", metric.value, metric.unit);
	}
	if (totals->runs > 1) {
		pad_to(file, column, NOISE_COLUMN);
		fprintf(file, "( +-%6.2f%% )",
			spread_percent(&totals->spreads[index][part], totals->runs));
	}
	fputc('\n', file);
}

static void print_event(const struct report *report, size_t index)
{
	for (enum part part = 0; part < PART_COUNT; part++) {
		if (!part_is_in(part, report_event(report, index)->contexts))
			continue;
		if (!part_is_vector(part) ||
		    (report->options->by_vector && report_count(report, index, part)))
			print_part(report, index, part);
	}
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void print_times(const struct report *report)
{
	const struct spread *seconds = &report->totals.seconds;
	uint64_t runs = report->totals.runs;
	FILE *file = report->file;

	if (runs > 1) {
		fprintf(file, "\n%18.6f +- %.6f seconds time elapsed  ( +-%6.2f%% )\n\n",
			seconds->mean, spread_error(seconds, runs), spread_percent(seconds, runs));
		return;
	}
	fprintf(file, "\n%18.9f seconds time elapsed\n\n", seconds->mean);
	if (report->usage)
		fprintf(file, "%18.9f seconds user\n%18.9f seconds sys\n\n",
			seconds_of(report->usage->ru_utime), seconds_of(report->usage->ru_stime));
}

void format_text(const struct report *report)
{
	bool intervals = report->options->interval_ms;

	if (!intervals)
		print_heading(report);
	else if (!report->intervals)
		fprintf(report->file, "#%15s %18s unit events\n", "time", "counts");
	for (size_t i = 0; i < report->plan->shown; i++)
		print_event(report, i);
	if (!intervals)
		print_times(report);
}
