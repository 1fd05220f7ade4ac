// SPDX-License-Identifier: GPL-2.0
/*
 * One event of -e:
 *
 *	event	NAME[:modifiers] | NAME/terms/[modifiers] | pmu/terms/[modifiers]
 *	pmu	cpu | cpu_core | cpu_atom
 *	terms	term[,term]...
 *	term	NAME | KEY[=VALUE]
 */
#include <string.h>

#include "events/cpu.h"
#include "syntax/dialect.h"
#include "syntax/modifiers.h"
#include "syntax/names.h"
#include "syntax/number.h"

#define NOT_PER_EVENT "use the option, which applies to all events"

/* The value is the term's field in a raw config, if it has one. */
static const struct keyword terms[] = { { "event", CONFIG_EVENT, NULL },
					{ "umask", CONFIG_UMASK, NULL },
					{ "edge", CONFIG_EDGE, NULL },
					{ "inv", CONFIG_INV, NULL },
					{ "cmask", CONFIG_CMASK, NULL },
					{ "in_tx", CONFIG_IN_TX, NULL },
					{ "in_tx_cp", CONFIG_IN_TX_CP, NULL },
					{ "config", UINT64_MAX, NULL },
					{ "period", 0, NULL },
					{ "freq", 0, NULL },
					{ "name", 0, NULL },
					{ "any", 0, NO_ANY_THREAD },
					{ "pc", 0, "it drives a pin of the CPU" },
					{ "ldlat", 0, NO_EXTRA_REGISTER },
					{ "offcore_rsp", 0, NO_EXTRA_REGISTER },
					{ "frontend", 0, NO_EXTRA_REGISTER },
					{ "config1", 0, NO_EXTRA_REGISTER },
					{ "config2", 0, NO_EXTRA_REGISTER },
					{ "call-graph", 0, NOT_PER_EVENT },
					{ "max-stack", 0, NOT_PER_EVENT },
					{ "branch_type", 0, NOT_PER_EVENT },
					{} };

static const struct keyword pmus[] = { { "cpu", BOTH_CORES, NULL },
				       { "cpu_core", PMUSAMP_CORE_PERFORMANCE, NULL },
				       { "cpu_atom", PMUSAMP_CORE_EFFICIENCY, NULL },
				       {} };

/* An event whose terms are being read. Fields apply last, so that the order doesn't matter. */
struct draft {
	struct event *event;
	uint32_t cores;
	bool named;
	uint64_t fields;
	uint64_t field_values;
	struct word label;
};

static int set_field(struct draft *draft, const struct keyword *term, struct word value,
		     struct error *error)
{
	uint64_t field = term->value;
	uint64_t number = 1;

	if (field == CONFIG_EVENT && cpu_identity()->is_amd)
		field = CONFIG_AMD_EVENT;
	if (value.text &&
	    parse_number(value, term->name, 0, config_field_max(field), &number, error))
		return -1;
	draft->fields |= field;
	draft->field_values = (draft->field_values & ~field) | config_field(field, number);
	if (number && (field == CONFIG_IN_TX || field == CONFIG_IN_TX_CP))
		draft->event->needs_tsx = true;
	return 0;
}

static int set_setting(struct draft *draft, struct word key, struct word value, struct error *error)
{
	struct event *event = draft->event;

	if (!value.text || !value.length)
		return fail(error, "the term '%.*s' in '%s' needs a value.", WORD_ARGS(key),
			    event->name);
	if (is_rate_term(key))
		return parse_rate_term(key, value, event, error);

	if (value.length > 2 && value.text[0] == '\'' && value.text[value.length - 1] == '\'')
		value = (struct word){ value.text + 1, value.length - 2 };
	draft->label = value;
	return 0;
}

static int parse_name_term(struct draft *draft, struct word name, struct error *error)
{
	struct suggestion suggestion = { .word = name };
	enum lookup lookup = event_name_resolve(name, draft->cores, draft->event, error);

	if (lookup == NAME_UNKNOWN) {
		event_name_suggest(&suggestion);
		suggestion_consider_all(&suggestion, terms);
		suggestion_explain(&suggestion, "event or term",
				   "write it as cpu/event=0xc4,umask=0x20/", error);
	}
	if (lookup != NAME_FOUND)
		return -1;
	if (draft->named)
		return fail(error, "'%s' names two events; give each its own cpu/.../.",
			    draft->event->name);
	draft->named = true;
	return 0;
}

static int parse_term(struct draft *draft, struct word text, struct error *error)
{
	struct word value = text;
	struct word key = word_split(&value, '=');
	const struct keyword *term;

	if (!value.text && !keyword_find(terms, key))
		return parse_name_term(draft, key, error);

	term = keyword_parse(terms, key, "term", error);
	if (!term)
		return -1;
	if (term->value)
		return set_field(draft, term, value, error);
	return set_setting(draft, key, value, error);
}

static uint64_t with_fields(const struct draft *draft, uint64_t config)
{
	return ((config & ~draft->fields) | draft->field_values) & ~CONFIG_CONTROL;
}

static int parse_terms(struct draft *draft, struct word rest, struct error *error)
{
	struct event *event = draft->event;

	if (!rest.length)
		rest.text = NULL;
	while (rest.text)
		if (parse_term(draft, word_split(&rest, ','), error))
			return -1;

	if (!draft->named && !(draft->fields & CONFIG_EVENT))
		return fail(error, "'%s' names no event; write it as cpu/event=0xc4,umask=0x20/.",
			    event->name);
	if (!draft->fields)
		return 0;
	if (draft->named && event->type != PERF_TYPE_RAW)
		return fail(
			error,
			"'%s' changes the bits of a generic event; give its code, as in cpu/event=0x3c,in_tx/.",
			event->name);
	event_set_raw(event, with_fields(draft, event->config));
	if (event->efficiency_config)
		event->efficiency_config = with_fields(draft, event->efficiency_config);
	return 0;
}

/* What precedes the terms is a PMU, or the event's name. */
static int parse_head(struct draft *draft, struct word head, struct error *error)
{
	const struct keyword *pmu = keyword_find(pmus, head);
	struct suggestion suggestion = { .word = head };
	enum lookup lookup;

	draft->cores = pmu ? pmu->value : BOTH_CORES;
	if (pmu) {
		event_set_cores(draft->event, draft->cores);
		return 0;
	}
	lookup = event_name_resolve(head, draft->cores, draft->event, error);
	draft->named = lookup == NAME_FOUND;
	if (lookup != NAME_UNKNOWN)
		return draft->named ? 0 : -1;

	suggestion_consider_all(&suggestion, pmus);
	event_name_suggest(&suggestion);
	if (!suggestion.name)
		return fail(error,
			    "the PMU '%.*s' is not supported: only cpu, cpu_core and cpu_atom are.",
			    WORD_ARGS(head));
	suggestion_explain(&suggestion, "PMU or event", "", error);
	return -1;
}

static int parse_event_with_terms(struct word rest, struct word shared, struct event *event,
				  struct error *error)
{
	struct word head = word_split(&rest, '/');
	struct word term_list = word_split(&rest, '/');
	struct draft draft = { .event = event };

	if (parse_head(&draft, head, error))
		return -1;
	if (!rest.text)
		return fail(error, "'%s' lacks its closing '/'.", event->name);
	if (rest.length && rest.text[0] == ':')
		return fail(error, "drop the ':' from '%s': modifiers follow the '/' directly.",
			    event->name);
	if (parse_terms(&draft, term_list, error) || parse_modifiers(rest, shared, event, error))
		return -1;
	if (event->cores && event_is_clock(event))
		return fail(error,
			    "'%s' is a timer, and cannot be kept to one type of core; use -C.",
			    event->name);
	if (draft.label.text)
		event_set_name(event, draft.label);
	return 0;
}

static int parse_named_event(struct word rest, struct word shared, struct event *event,
			     struct error *error)
{
	struct word name = word_split(&rest, ':');
	enum lookup lookup = event_name_resolve(name, BOTH_CORES, event, error);
	struct event scratch = {};
	struct word mask = rest;
	struct error ignored;

	/* What follows the ':' may be no list of modifiers, but a unit mask or a tracepoint. */
	if (rest.length > MAX_PRECISE && parse_modifiers(rest, shared, &scratch, &ignored)) {
		const char *vendor_name = event_name_with_mask(name, word_split(&mask, ':'));

		if (vendor_name)
			return fail(error,
				    "'%s' is in libpfm4's syntax; use --pfm-events, or -e %s.",
				    event->name, vendor_name);
		if (lookup == NAME_UNKNOWN)
			return fail(error,
				    "tracepoints ('%s') are not supported; record them with perf.",
				    event->name);
	}
	if (lookup == NAME_UNKNOWN)
		event_name_explain(name, error);
	return lookup == NAME_FOUND ? parse_modifiers(rest, shared, event, error) : -1;
}

int parse_perf_event(struct word text, struct word shared, struct event *event, struct error *error)
{
	if (!strncmp(event->name, "mem:", strlen("mem:")))
		return fail(error, "breakpoints ('%s') are not supported; record them with perf.",
			    event->name);
	if (memchr(text.text, '/', text.length))
		return parse_event_with_terms(text, shared, event, error);
	return parse_named_event(text, shared, event, error);
}

uint64_t event_tsx_bits(const struct event *event)
{
	uint64_t bits = event->config & CONFIG_TSX;

	return bits && (event->needs_tsx || !cpu_identity()->is_amd) ? bits : 0;
}
