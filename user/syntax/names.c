// SPDX-License-Identifier: GPL-2.0
/* What the names of events stand for. */
#include "syntax/names.h"

#include <string.h>

#include "events/catalog.h"
#include "syntax/cache.h"
#include "syntax/number.h"

const struct builtin_event builtin_events[] = {
#define GENERIC(name, id, description) { name, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id, description }
	GENERIC("cycles", CPU_CYCLES, "Cycles of the core, at its current speed"),
	GENERIC("cpu-cycles", CPU_CYCLES, "As cycles"),
	GENERIC("ref-cycles", REF_CPU_CYCLES, "Cycles at a constant speed"),
	GENERIC("instructions", INSTRUCTIONS, "Instructions retired"),
	GENERIC("cache-references", CACHE_REFERENCES, "Requests to the last-level cache (AMD: L2)"),
	GENERIC("cache-misses", CACHE_MISSES, "Misses of the last-level cache (AMD: L2)"),
	GENERIC("branches", BRANCH_INSTRUCTIONS, "Branches retired"),
	GENERIC("branch-instructions", BRANCH_INSTRUCTIONS, "As branches"),
	GENERIC("branch-misses", BRANCH_MISSES, "Mispredicted branches retired"),
	GENERIC("bus-cycles", BUS_CYCLES, "Cycles of the bus or crystal clock (Intel only)"),
	GENERIC("stalled-cycles-frontend", STALLED_CYCLES_FRONTEND,
		"Cycles in which no micro-op was ready (AMD only)"),
	GENERIC("idle-cycles-frontend", STALLED_CYCLES_FRONTEND, "As stalled-cycles-frontend"),
	GENERIC("stalled-cycles-backend", STALLED_CYCLES_BACKEND, NULL),
	GENERIC("idle-cycles-backend", STALLED_CYCLES_BACKEND, NULL),
#undef GENERIC
	{ "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, "A timer; it needs no PMU" },
	{ "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, "As cpu-clock" },
	{ "tx-start", PERF_TYPE_RAW, 0x01c9, "Transactions started (TSX)" },
	{ "tx-commit", PERF_TYPE_RAW, 0x02c9, "Transactions committed (TSX)" },
	{ "tx-abort", PERF_TYPE_RAW, 0x04c9, "Transactions aborted (TSX)" },
	{ "tx-conflict", PERF_TYPE_RAW, 0x0154, "Aborts for a conflict with another CPU (TSX)" },
	{ "tx-capacity", PERF_TYPE_RAW, 0x0254, "Aborts for touching too many lines (TSX)" },
	{ "tx-capacity-write", PERF_TYPE_RAW, 0x0254, "As tx-capacity" },
	{ "cycles-t", PERF_TYPE_RAW, 0x003c | CONFIG_IN_TX, "Cycles in transactions (TSX)" },
	{ "cycles-ct", PERF_TYPE_RAW, 0x003c | CONFIG_TSX,
	  "Cycles in transactions that committed (TSX); it cannot be sampled" },
	{}
};

/* Without TSX these would count nothing. */
static const char *const tsx_prefixes[] = { "tx-", "TX_", "RTM_", "HLE_" };

static const char *const other_software_events[] = {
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

void event_set_name(struct event *event, struct word name)
{
	memcpy(event->name, name.text, name.length);
	event->name[name.length] = '\0';
}

void event_set_cores(struct event *event, uint32_t cores)
{
	event->cores = cores == BOTH_CORES ? 0 : cores;
}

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

static bool resolve_builtin(struct word name, struct event *event)
{
	for (const struct builtin_event *known = builtin_events; known->name; known++) {
		if (word_is(name, known->name)) {
			event->type = known->type;
			event->config = known->config;
			event->needs_tsx |= known->type == PERF_TYPE_RAW;
			return true;
		}
	}
	return false;
}

bool event_name_needs_tsx(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(tsx_prefixes); i++)
		if (!strncasecmp(name, tsx_prefixes[i], strlen(tsx_prefixes[i])))
			return true;
	return false;
}

static int take_named_event(const struct named_event *known, uint32_t cores, struct event *event,
			    struct error *error)
{
	cores &= known->cores;
	if (!known->cores)
		return fail(error, "the event '%s' is not supported: %s.", known->name,
			    known->refusal);
	if (!cores)
		return fail(error, "only %s cores have the event '%s'.", core_name(known->cores),
			    known->name);

	event_set_cores(event, cores);
	event_set_raw(event, cores & PMUSAMP_CORE_PERFORMANCE ? known->performance_config :
								known->efficiency_config);
	if (cores == BOTH_CORES && known->efficiency_config != known->performance_config)
		event->efficiency_config = known->efficiency_config;
	event->needs_tsx |= event_name_needs_tsx(known->name);
	return 0;
}

enum lookup event_name_resolve(struct word name, uint32_t cores, struct event *event,
			       struct error *error)
{
	char cache_name[CACHE_NAME_MAX];
	const struct named_event *known;
	bool is_cache;

	if (resolve_builtin(name, event) || resolve_raw(name, event))
		return NAME_FOUND;

	is_cache = cache_event_spell(name, cache_name);
	if (is_cache)
		name = word_of(cache_name);
	known = catalog_find(name.text, name.length);
	if (known)
		return take_named_event(known, cores, event, error) ? NAME_REFUSED : NAME_FOUND;
	if (!is_cache)
		return NAME_UNKNOWN;
	error_set(error, "the event '%s' is not supported: this CPU has no such event.",
		  cache_name);
	return NAME_REFUSED;
}

const char *event_name_with_mask(struct word name, struct word mask)
{
	char dotted[EVENT_NAME_MAX * 2];
	int length = snprintf(dotted, sizeof(dotted), "%.*s.%.*s", WORD_ARGS(name),
			      WORD_ARGS(mask));
	const struct named_event *known = catalog_find(dotted, length);

	return known ? known->name : NULL;
}

void event_name_suggest(struct suggestion *suggestion)
{
	for (const struct builtin_event *known = builtin_events; known->name; known++)
		suggestion_consider(suggestion, known->name);

	for (enum event_source source = 0; source < SOURCE_COUNT; source++) {
		size_t count;
		const struct named_event *events = catalog_events(source, &count);

		for (size_t i = 0; i < count; i++)
			suggestion_consider(suggestion, events[i].name);
	}
}

void event_name_explain(struct word name, struct error *error)
{
	struct suggestion suggestion = { .word = name };
	char hint[MESSAGE_MAX / 2];
	const char *advice;

	for (size_t i = 0; i < ARRAY_SIZE(other_software_events); i++) {
		if (word_is(name, other_software_events[i])) {
			error_set(error,
				  "'%s' is not supported: the only software event is cpu-clock.",
				  other_software_events[i]);
			return;
		}
	}
	event_name_suggest(&suggestion);
	advice = catalog_advice();
	snprintf(hint, sizeof(hint), "pmurec --list shows the names%s%s", advice ? ", though " : "",
		 advice ?: "");
	suggestion_explain(&suggestion, "event", hint, error);
}
