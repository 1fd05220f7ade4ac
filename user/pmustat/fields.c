// SPDX-License-Identifier: GPL-2.0
/* The formats for scripts: a line for each event, with perf stat's fields and then the parts. */
#include <inttypes.h>
#include <json-c/json.h>

#include "pmustat/metrics.h"
#include "pmustat/report.h"

/* Counters are never multiplexed. */
#define RUNNING_PERCENT 100.0

struct number {
	char text[32];
};

/* Milliseconds keep all their digits, so that their parts too add up exactly. */
static struct number count_of(const struct report *report, size_t index, enum part part)
{
	uint64_t count = report_count(report, index, part);
	struct number number;

	if (event_is_clock(report_event(report, index)))
		snprintf(number.text, sizeof(number.text), "%llu.%06llu", count / NS_PER_MS,
			 count % NS_PER_MS);
	else
		snprintf(number.text, sizeof(number.text), "%" PRIu64, count);
	return number;
}

static uint64_t running_ns(const struct report *report)
{
	return totals_mean(&report->totals, plan_find_clock(report->plan), 0, PART_TOTAL);
}

static double noise_of(const struct report *report, size_t index)
{
	return spread_percent(&report->totals.spreads[index][PART_TOTAL], report->totals.runs);
}

static struct metric total_metric(const struct report *report, size_t index)
{
	return metric_of(&report->plan->request.list, &report->totals, index, PART_TOTAL);
}

static void print_csv_parts(const struct report *report, size_t index, bool vectors)
{
	for (enum part part = PART_TASK; part < PART_COUNT; part++) {
		if (part_is_vector(part) != vectors)
			continue;
		fputs(report->options->separator, report->file);
		if (part_is_in(part, report_event(report, index)->contexts))
			fputs(count_of(report, index, part).text, report->file);
	}
}

void format_csv(const struct report *report, size_t index)
{
	const char *separator = report->options->separator;
	struct metric metric = total_metric(report, index);
	char name[ESCAPED_SIZE(EVENT_NAME_MAX)];
	FILE *file = report->file;

	escape_text(name, report_event(report, index)->name);
	if (report->options->interval_ms)
		fprintf(file, "%16.9f%s", report->interval_end, separator);
	fprintf(file, "%s%s%s%s%s%s", count_of(report, index, PART_TOTAL).text, separator,
		report_unit(report, index), separator, name, separator);
	if (report->options->runs > 1)
		fprintf(file, "%.2f%%%s", noise_of(report, index), separator);
	fprintf(file, "%" PRIu64 "%s%.2f%s", running_ns(report), separator, RUNNING_PERCENT,
		separator);
	if (metric.unit)
		fprintf(file, "%.3f", metric.value);
	fprintf(file, "%s%s", separator, metric.unit ?: "");

	print_csv_parts(report, index, false);
	if (report->options->by_vector)
		print_csv_parts(report, index, true);
	fputc('\n', file);
}

static void add_text(struct json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, json_object_new_string(text));
}

static void add_real(struct json_object *object, const char *key, double value, int decimals)
{
	struct number number;

	snprintf(number.text, sizeof(number.text), "%.*f", decimals, value);
	json_object_object_add(object, key, json_object_new_double_s(value, number.text));
}

static void add_json_parts(struct json_object *object, const struct report *report, size_t index)
{
	for (enum part part = PART_TASK; part < PART_COUNT; part++)
		if (part_is_in(part, report_event(report, index)->contexts) &&
		    (!part_is_vector(part) || report->options->by_vector))
			add_text(object, part_name(part), count_of(report, index, part).text);
}

void format_json(const struct report *report, size_t index)
{
	struct json_object *object = json_object_new_object();
	struct metric metric = total_metric(report, index);
	char name[ESCAPED_SIZE(EVENT_NAME_MAX)];

	escape_text(name, report_event(report, index)->name);
	if (report->options->interval_ms)
		add_real(object, "interval", report->interval_end, 9);
	add_text(object, "counter-value", count_of(report, index, PART_TOTAL).text);
	add_text(object, "unit", report_unit(report, index));
	add_text(object, "event", name);
	if (report->options->runs > 1)
		add_real(object, "variance", noise_of(report, index), 2);
	json_object_object_add(object, "event-runtime", json_object_new_uint64(running_ns(report)));
	add_real(object, "pcnt-running", RUNNING_PERCENT, 2);
	if (metric.unit) {
		add_real(object, "metric-value", metric.value, 6);
		add_text(object, "metric-unit", metric.unit);
	}
	add_json_parts(object, report, index);

	fprintf(report->file, "%s\n",
		json_object_to_json_string_ext(object, JSON_C_TO_STRING_SPACED |
							       JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(object);
}
