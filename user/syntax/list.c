// SPDX-License-Identifier: GPL-2.0
/*
 * The lists of -e and --pfm-events:
 *
 *	list	item[,item]...
 *	item	event | {event[,event]...}[:modifiers]
 *
 * All events count all the time, so a group only shares its modifiers and is shown together.
 */
#include <string.h>

#include "syntax/dialect.h"

struct parser {
	dialect_fn *dialect;
	struct event_list *list;
	struct error *error;
};

/* As word_split() at a comma, but not at one between slashes or braces. */
static struct word split_item(struct word *rest)
{
	struct word item = { rest->text, 0 };
	bool in_terms = false, in_group = false;

	for (; item.length < rest->length; item.length++) {
		char letter = item.text[item.length];

		if (letter == '/')
			in_terms = !in_terms;
		else if (!in_terms && (letter == '{' || letter == '}'))
			in_group = letter == '{';
		else if (!in_terms && !in_group && letter == ',')
			break;
	}
	*rest = (struct word){ item.text + item.length, rest->length - item.length };
	word_split(rest, ',');
	return item;
}

/* So that {cycles}:u and {cycles}:k can be told apart, they are named cycles:u and cycles:k. */
static void name_event(struct event *event, struct word text, struct word shared)
{
	bool has_place = memchr(text.text, ':', text.length) || memchr(text.text, '/', text.length);
	char *end = mempcpy(event->name, text.text, text.length);

	if (!shared.length)
		return;
	if (!has_place)
		*end++ = ':';
	memcpy(end, shared.text, shared.length);
}

static int add_event(struct parser *parser, struct word text, struct word shared, uint8_t group)
{
	struct event_list *list = parser->list;
	struct event *event = &list->events[list->count];

	if (list->count == PMUSAMP_MAX_EVENTS)
		return fail(parser->error, "too many events: the limit is %d.", PMUSAMP_MAX_EVENTS);
	if (!text.length)
		return fail(parser->error, "the list has an empty event; try -e cycles.");
	if (text.length + (shared.length ? shared.length + 1 : 0) >= EVENT_NAME_MAX)
		return fail(parser->error, "the event '%.*s...' is longer than %d characters.",
			    WORD_ARGS(text), EVENT_NAME_MAX - 1);

	*event = (struct event){ .group = group };
	name_event(event, text, shared);
	if (parser->dialect(text, shared, event, parser->error))
		return -1;
	list->count++;
	return 0;
}

static int add_group(struct parser *parser, struct word item)
{
	const char *close = memrchr(item.text, '}', item.length);
	uint8_t group = parser->list->count + 1;
	struct word members, shared;

	if (!close)
		return fail(parser->error, "the group '%.*s' lacks its closing '}'.",
			    WORD_ARGS(item));
	members = (struct word){ item.text + 1, close - item.text - 1 };
	shared = (struct word){ close + 1, item.length - members.length - 2 };
	if (word_split(&shared, ':').length)
		return fail(parser->error, "only ':' and modifiers can follow the '}' in '%.*s'.",
			    WORD_ARGS(item));

	while (members.text) {
		struct word member = split_item(&members);

		if (member.length && member.text[0] == '{')
			return fail(parser->error, "'%.*s' has a group inside a group.",
				    WORD_ARGS(item));
		if (add_event(parser, member, shared, group))
			return -1;
	}
	return 0;
}

static int parse_list(struct parser *parser, const char *text)
{
	for (struct word rest = word_of(text); rest.text;) {
		struct word item = split_item(&rest);

		if (item.text[0] == '{' ? add_group(parser, item) :
					  add_event(parser, item, (struct word){}, 0))
			return -1;
	}
	return 0;
}

int parse_events(const char *text, struct event_list *list, struct error *error)
{
	return parse_list(&(struct parser){ parse_perf_event, list, error }, text);
}

int parse_pfm_events(const char *text, struct event_list *list, struct error *error)
{
	return parse_list(&(struct parser){ parse_pfm_event, list, error }, text);
}
