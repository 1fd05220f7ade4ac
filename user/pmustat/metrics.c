// SPDX-License-Identifier: GPL-2.0
#include "pmustat/metrics.h"

#include <string.h>

#include "syntax/names.h"

enum form {
	EVENT_PER_OTHER,
	OTHER_PER_EVENT,
	SHORTFALL_PER_CYCLE, /* how far the event stays behind the other */
};

/* The first that applies is taken. The units are perf's, for the scripts that look for them. */
static const struct rule {
	const char *event; /* NULL for any */
	const char *other;
	const char *unit;
	double scale;
	enum form form;
	bool by_context;
} rules[] = {
	{ "cycles", "cpu-clock", "GHz", 1, EVENT_PER_OTHER, false },
	{ "instructions", "cycles", "insn per cycle", 1, EVENT_PER_OTHER, true },
	{ "branch-misses", "branches", "% of all branches", 100, EVENT_PER_OTHER, true },
	{ "cache-misses", "cache-references", "% of all cache refs", 100, EVENT_PER_OTHER, true },
	{ "cycles-t", "cycles", "% transactional cycles", 100, EVENT_PER_OTHER, false },
	{ "cycles-ct", "cycles-t", "% aborted cycles", 100, SHORTFALL_PER_CYCLE, false },
	{ "tx-start", "cycles-t", "cycles / transaction", 1, OTHER_PER_EVENT, false },
	{ NULL, "cpu-clock", "M/sec", 1000, EVENT_PER_OTHER, false },
};

static bool event_is(const struct event *event, const char *name)
{
	const struct builtin_event *known = builtin_events;

	while (known->name && strcmp(known->name, name) != 0)
		known++;
	return known->name && known->type == event->type && known->config == event->config;
}

/* Another event's count over the same stretches as this event's, or 0 if there is none. */
static double count_beside(const struct event_list *list, const struct totals *totals,
			   const struct event *event, const char *name, enum part part)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct event *other = &list->events[i];
		bool alike = other->levels == event->levels && other->cores == event->cores;

		if (event_is(other, name) && (alike || event_is_clock(other)))
			return (double)totals_mean(totals, i, event->contexts, part);
	}
	return 0;
}

static struct metric quotient(const char *unit, double dividend, double divisor)
{
	return divisor > 0 ? (struct metric){ unit, dividend / divisor } : (struct metric){};
}

struct metric metric_of(const struct event_list *list, const struct totals *totals, size_t index,
			enum part part)
{
	const struct event *event = &list->events[index];
	double count = (double)totals_mean(totals, index, event->contexts, part);

	if (event_is_clock(event) && part == PART_TOTAL)
		return quotient("CPUs utilized", count, totals->seconds.mean * NSEC_PER_SEC);

	for (const struct rule *rule = rules; rule < rules + ARRAY_SIZE(rules); rule++) {
		double other = count_beside(list, totals, event, rule->other, part);

		if ((rule->event && !event_is(event, rule->event)) ||
		    (part != PART_TOTAL && !rule->by_context) || other <= 0)
			continue;
		switch (rule->form) {
		case EVENT_PER_OTHER:
			return quotient(rule->unit, rule->scale * count, other);
		case OTHER_PER_EVENT:
			return quotient(rule->unit, rule->scale * other, count);
		case SHORTFALL_PER_CYCLE:
			return quotient(rule->unit,
					other > count ? rule->scale * (other - count) : 0,
					count_beside(list, totals, event, "cycles", part));
		}
	}
	return (struct metric){};
}
