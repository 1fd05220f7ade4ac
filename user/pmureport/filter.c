// SPDX-License-Identifier: GPL-2.0
#include "pmureport/filter.h"

#include "pmureport/labels.h"

#define NANOSECOND_DIGITS 9

int filter_parse_contexts(struct filter *filter, const char *text, struct error *error)
{
	for (struct word rest = word_of(text); rest.text;) {
		const struct keyword *context = keyword_parse(context_names, word_split(&rest, ','),
							      "context", error);

		if (!context)
			return -1;
		filter->contexts |= 1U << context->value;
	}
	return 0;
}

/* In integers, because a double doesn't hold an uptime to the nanosecond. Empty is 0. */
static bool parse_seconds(struct word fraction, uint64_t *ns)
{
	struct word whole = word_split(&fraction, '.');
	uint64_t seconds = 0, part = 0;

	if (whole.length && !parse_digits(whole, 10, &seconds))
		return false;
	if (fraction.text) {
		if (fraction.length > NANOSECOND_DIGITS || !parse_digits(fraction, 10, &part))
			return false;
		for (size_t i = fraction.length; i < NANOSECOND_DIGITS; i++)
			part *= 10;
	}
	*ns = seconds * NSEC_PER_SEC + part;
	return seconds < UINT64_MAX / NSEC_PER_SEC;
}

int filter_parse_time(struct filter *filter, const char *text, struct error *error)
{
	struct word stop = word_of(text);
	struct word start = word_split(&stop, ',');

	if (!parse_seconds(start, &filter->from_ns) ||
	    (stop.text && !parse_seconds(stop, &filter->to_ns)))
		return fail(
			error,
			"--time takes START,STOP in seconds as --script prints them, not '%.*s'.",
			WORD_ARGS(word_of(text)));
	if (filter->to_ns && filter->to_ns < filter->from_ns)
		return fail(error, "--time stops before it starts.");
	return 0;
}

int filter_check(const struct filter *filter, const struct recorded_event *event,
		 struct error *error)
{
	if (filter->contexts && !event->contexts_measurable)
		return fail(error, "--context needs contexts, which only pmurec records.");
	if (filter->cpus.words && !(event->attr.sample_type & PERF_SAMPLE_CPU))
		return fail(error, "--cpu needs each sample's CPU; record with --sample-cpu.");
	if ((filter->from_ns || filter->to_ns) && !(event->attr.sample_type & PERF_SAMPLE_TIME))
		return fail(error, "--time needs each sample's time; record with -T.");
	return 0;
}

bool filter_wants_event(const struct filter *filter, const struct recorded_event *event)
{
	return !filter->event || !strcmp(filter->event, event->name);
}

/* A name may itself hold commas, as a C++ template's does. */
static bool names_allow(const char *list, const char *name)
{
	size_t length;

	if (!list)
		return true;
	length = strlen(name);
	for (const char *at = list; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL)
		if (!strncmp(at, name, length) && (at[length] == ',' || !at[length]))
			return true;
	return false;
}

static bool pids_allow(const struct pid_list *list, uint32_t pid)
{
	for (size_t i = 0; i < list->count; i++)
		if (list->pids[i] == pid)
			return true;
	return !list->count;
}

static bool cpus_allow(const struct cpu_list *list, uint32_t cpu)
{
	return !list->words || (cpu / 32 < list->words && list->bits[cpu / 32] >> cpu % 32 & 1);
}

bool filter_passes(const struct filter *filter, const struct hit *hit)
{
	const struct sample *sample = hit->sample;
	const struct dso *dso = hit->place->dso;

	if (!filter->active)
		return true;
	if (filter->contexts && !(filter->contexts >> sample->context & 1))
		return false;
	if (sample->time < filter->from_ns || (filter->to_ns && sample->time > filter->to_ns))
		return false;
	return pids_allow(&filter->pids, sample->pid) && pids_allow(&filter->tids, sample->tid) &&
	       cpus_allow(&filter->cpus, sample->cpu) &&
	       names_allow(filter->comms, hit->thread->comm) &&
	       names_allow(filter->symbols, hit->place->function->name) &&
	       (names_allow(filter->dsos, dso->name) || names_allow(filter->dsos, dso->long_name));
}
