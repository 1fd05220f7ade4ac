// SPDX-License-Identifier: GPL-2.0
/*
 * The grammar of -e:
 *
 *	list	event[,event]...
 *	event	NAME[:modifiers] | NAME/terms/[modifiers] | cpu/terms/[modifiers]
 *	terms	term[,term]...
 *	term	NAME | KEY[=VALUE]
 */
#include "syntax/event.h"

#include <string.h>

#include "syntax/modifiers.h"
#include "syntax/names.h"
#include "syntax/number.h"

#define NO_EXTRA_REGISTER "it needs a register beside the event selector"
#define NOT_PER_EVENT	  "use the option, which applies to all events"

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
					{ "any", 0,
					  "it would count another hardware thread's work" },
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

/* An event whose terms are being read. Fields apply last, so that the order doesn't matter. */
struct draft {
	struct event *event;
	bool named;
	uint64_t fields;
	uint64_t field_values;
	struct word label;
};

static int set_field(struct draft *draft, const struct keyword *term, struct word value,
		     struct error *error)
{
	int shift = __builtin_ctzll(term->value);
	uint64_t number = 1;

	if (value.text && parse_number(value, term->name, 0, term->value >> shift, &number, error))
		return -1;
	draft->fields |= term->value;
	draft->field_values = (draft->field_values & ~term->value) | number << shift;
	return 0;
}

static int set_setting(struct draft *draft, struct word key, struct word value, struct error *error)
{
	struct event *event = draft->event;

	if (!value.length)
		return fail(error, "the term '%.*s' in '%s' needs a value.", WORD_ARGS(key),
			    event->name);
	if (word_is(key, "period"))
		return parse_number(value, "period", 1, PMUSAMP_MAX_PERIOD, &event->period, error);
	if (word_is(key, "freq"))
		return parse_number(value, "freq", 1, UINT32_MAX, &event->frequency, error);

	if (value.length > 2 && value.text[0] == '\'' && value.text[value.length - 1] == '\'')
		value = (struct word){ value.text + 1, value.length - 2 };
	draft->label = value;
	return 0;
}

static int parse_term(struct draft *draft, struct word text, struct error *error)
{
	struct word value = text;
	struct word key = word_split(&value, '=');
	const struct keyword *term;

	if (!value.text && !keyword_find(terms, key)) {
		struct suggestion suggestion = { .word = key };

		if (event_name_resolve(key, draft->event)) {
			if (draft->named)
				return fail(error,
					    "'%s' names two events; give each its own cpu/.../.",
					    draft->event->name);
			draft->named = true;
			return 0;
		}
		event_name_suggest(&suggestion);
		suggestion_consider_all(&suggestion, terms);
		suggestion_explain(&suggestion, "event or term",
				   "write it as cpu/event=0xc4,umask=0x20/", error);
		return -1;
	}

	term = keyword_parse(terms, key, "term", error);
	if (!term)
		return -1;
	if (term->value)
		return set_field(draft, term, value, error);
	return set_setting(draft, key, value, error);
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
	if (event->period && event->frequency)
		return fail(error, "'%s' has both period and freq; choose one.", event->name);
	if (!draft->fields)
		return 0;
	if (draft->named && event->type != PERF_TYPE_RAW)
		return fail(
			error,
			"'%s' changes the bits of a generic event; give its code, as in cpu/event=0x3c,in_tx/.",
			event->name);
	event_set_raw(event, (event->config & ~draft->fields) | draft->field_values);
	if (draft->field_values & (CONFIG_IN_TX | CONFIG_IN_TX_CP))
		event->needs_tsx = true;
	return 0;
}

static void set_name(struct event *event, struct word name)
{
	memcpy(event->name, name.text, name.length);
	event->name[name.length] = '\0';
}

static int parse_event_with_terms(struct word rest, struct event *event, struct error *error)
{
	struct word head = word_split(&rest, '/');
	struct word term_list = word_split(&rest, '/');
	struct draft draft = { .event = event, .named = event_name_resolve(head, event) };

	if (!draft.named && !word_is(head, "cpu"))
		return fail(error, "the PMU '%.*s' is not supported: only cpu/.../ is.",
			    WORD_ARGS(head));
	if (!rest.text)
		return fail(error, "'%s' lacks its closing '/'.", event->name);
	if (rest.length && rest.text[0] == ':')
		return fail(error, "drop the ':' from '%s': modifiers follow the '/' directly.",
			    event->name);
	if (parse_terms(&draft, term_list, error) || parse_modifiers(rest, event, error))
		return -1;
	if (draft.label.text)
		set_name(event, draft.label);
	return 0;
}

static int parse_named_event(struct word rest, struct event *event, struct error *error)
{
	struct word name = word_split(&rest, ':');

	if (event_name_resolve(name, event))
		return parse_modifiers(rest, event, error);

	/* Whatever follows the ':' is no list of modifiers, so it is SUBSYSTEM:TRACEPOINT. */
	if (parse_modifiers(rest, event, error) && rest.length > MAX_PRECISE)
		return fail(error, "tracepoints ('%s') are not supported; record them with perf.",
			    event->name);
	event_name_explain(name, error);
	return -1;
}

static int parse_event(struct word text, struct event *event, struct error *error)
{
	if (!text.length)
		return fail(error, "-e has an empty event; try -e cycles.");
	if (text.length >= EVENT_NAME_MAX)
		return fail(error, "the event '%.*s...' is longer than %d characters.",
			    WORD_ARGS(text), EVENT_NAME_MAX - 1);

	*event = (struct event){};
	set_name(event, text);
	if (text.text[0] == '{')
		return fail(
			error,
			"event groups ({...}) are not supported; list the events without braces.");
	if (!strncmp(event->name, "mem:", strlen("mem:")))
		return fail(error, "breakpoints ('%s') are not supported; record them with perf.",
			    event->name);
	if (strchr(event->name, '/'))
		return parse_event_with_terms(text, event, error);
	return parse_named_event(text, event, error);
}

/* The length of the first event: a comma between slashes separates terms instead. */
static size_t event_length(const char *text)
{
	bool in_terms = false;
	size_t length;

	for (length = 0; text[length] && (in_terms || text[length] != ','); length++)
		if (text[length] == '/')
			in_terms = !in_terms;
	return length;
}

int parse_events(const char *text, struct event_list *list, struct error *error)
{
	do {
		struct word event = { text, event_length(text) };

		if (list->count == PMUSAMP_MAX_EVENTS)
			return fail(error, "too many events: the limit is %d.", PMUSAMP_MAX_EVENTS);
		if (parse_event(event, &list->events[list->count], error))
			return -1;
		list->count++;
		text += event.length;
	} while (*text++);
	return 0;
}
