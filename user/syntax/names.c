// SPDX-License-Identifier: GPL-2.0
/* What the names of events stand for. */
#include "syntax/names.h"

#include "syntax/number.h"

/* The user, kernel, interrupt and enable bits: perf too ignores them in a raw config. */
#define CONFIG_CONTROL 0x530000ULL

static const struct keyword generic_events[] = {
	{ "cycles", PERF_COUNT_HW_CPU_CYCLES, NULL },
	{ "cpu-cycles", PERF_COUNT_HW_CPU_CYCLES, NULL },
	{ "instructions", PERF_COUNT_HW_INSTRUCTIONS, NULL },
	{ "cache-references", PERF_COUNT_HW_CACHE_REFERENCES, NULL },
	{ "cache-misses", PERF_COUNT_HW_CACHE_MISSES, NULL },
	{ "branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS, NULL },
	{ "branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS, NULL },
	{ "branch-misses", PERF_COUNT_HW_BRANCH_MISSES, NULL },
	{ "bus-cycles", PERF_COUNT_HW_BUS_CYCLES, NULL },
	{ "stalled-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, NULL },
	{ "idle-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, NULL },
	{ "stalled-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND, NULL },
	{ "idle-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND, NULL },
	{ "ref-cycles", PERF_COUNT_HW_REF_CPU_CYCLES, NULL },
	{}
};

static const struct keyword tsx_events[] = { { "tx-start", 0x01c9, NULL },
					     { "tx-commit", 0x02c9, NULL },
					     { "tx-abort", 0x04c9, NULL },
					     { "tx-conflict", 0x0154, NULL },
					     { "tx-capacity", 0x0254, NULL },
					     { "cycles-t", 0x003c | CONFIG_IN_TX, NULL },
					     { "cycles-ct", 0x003c | CONFIG_IN_TX | CONFIG_IN_TX_CP,
					       NULL },
					     {} };

static const struct keyword clock_events[] = { { "cpu-clock", PERF_COUNT_SW_CPU_CLOCK, NULL }, {} };

static const char *const other_software_events[] = {
	"task-clock",
	"page-faults",
	"faults",
	"minor-faults",
	"major-faults",
	"context-switches",
	"cs",
	"dummy",
	"cpu-migrations",
	"migrations",
	"alignment-faults",
	"emulation-faults",
	"bpf-output",
	"cgroup-switches",
};

static const struct {
	const struct keyword *names;
	uint32_t type;
} families[] = {
	{ generic_events, PERF_TYPE_HARDWARE },
	{ tsx_events, PERF_TYPE_RAW },
	{ clock_events, PERF_TYPE_SOFTWARE },
};

void event_set_raw(struct event *event, uint64_t config)
{
	event->type = PERF_TYPE_RAW;
	event->config = config & ~CONFIG_CONTROL;
}

static bool resolve_raw(struct word name, struct event *event)
{
	size_t prefix = name.length > 3 && word_is((struct word){ name.text, 3 }, "r0x") ? 3 : 1;
	uint64_t config;

	if (!name.length || name.text[0] != 'r' ||
	    !parse_digits((struct word){ name.text + prefix, name.length - prefix }, 16, &config))
		return false;
	event_set_raw(event, config);
	return true;
}

bool event_name_resolve(struct word name, struct event *event)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++) {
		const struct keyword *keyword = keyword_find(families[i].names, name);

		if (keyword) {
			event->type = families[i].type;
			event->config = keyword->value;
			event->needs_tsx = families[i].names == tsx_events;
			return true;
		}
	}
	return resolve_raw(name, event);
}

void event_name_suggest(struct suggestion *suggestion)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		suggestion_consider_all(suggestion, families[i].names);
}

void event_name_explain(struct word name, struct error *error)
{
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < ARRAY_SIZE(other_software_events); i++) {
		if (word_is(name, other_software_events[i])) {
			error_set(error,
				  "'%s' is not supported: the only software event is cpu-clock.",
				  other_software_events[i]);
			return;
		}
	}
	event_name_suggest(&suggestion);
	suggestion_explain(
		&suggestion, "event",
		"give a vendor's or cache event by its code, as r20c4 or cpu/event=0xc4,umask=0x20/",
		error);
}
