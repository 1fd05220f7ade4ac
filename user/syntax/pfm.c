// SPDX-License-Identifier: GPL-2.0
/*
 * One event of --pfm-events: [PMU::]EVENT[:ATTRIBUTE]..., with ':' or '.' between the parts.
 *
 * libpfm4 reads :t as "any thread" and :i as "invert". Here they are contexts, as they are in -e,
 * so our modifiers are taken out before it sees the rest. :i=1 still inverts.
 */
#include <string.h>

#include "events/libpfm.h"
#include "syntax/dialect.h"
#include "syntax/modifiers.h"
#include "syntax/names.h"
#include "syntax/number.h"

/* No h, since "hit" is a unit mask. */
#define OUR_LETTERS "uktsipP"

struct parts {
	char theirs[EVENT_NAME_MAX];
	char ours[EVENT_NAME_MAX];
};

/* libpfm4 has these only for perf_event_open(). Returns 1 for any other attribute. */
static int take_setting(struct word value, struct event *event, struct error *error)
{
	struct word key = word_split(&value, '=');
	uint64_t precise;

	if (value.text && is_rate_term(key))
		return parse_rate_term(key, value, event, error);
	if (!value.text || !word_is(key, "precise"))
		return 1;
	if (parse_number(value, "precise", 0, MAX_PRECISE, &precise, error))
		return -1;
	event->precise = precise;
	return 0;
}

static int take_apart(const char *text, struct parts *parts, struct event *event,
		      struct error *error)
{
	size_t length = strcspn(text, ":.");

	strncat(parts->theirs, text, length);
	for (text += length; *text; text += length + 1) {
		struct word attribute = { text + 1, strcspn(text + 1, ":.") };
		int result = take_setting(attribute, event, error);

		length = attribute.length;
		if (result < 0)
			return -1;
		if (length && strspn(attribute.text, OUR_LETTERS) == length)
			strncat(parts->ours, attribute.text, length);
		else if (result)
			strncat(parts->theirs, text, length + 1);
	}
	return 0;
}

static int refuse(const struct event *event, char *name, const char *reason, struct error *error)
{
	struct suggestion suggestion = { .word = word_of(name) };

	/* The catalog writes EVENT:MASK with a dot. */
	for (char *colon = strchr(name, ':'); colon; colon = strchr(colon, ':'))
		*colon = '.';
	event_name_suggest(&suggestion);
	if (suggestion.name && suggestion.distance)
		return fail(error, "cannot use '%s' (%s); did you mean -e %s?", event->name, reason,
			    suggestion.name);
	return fail(error, "cannot use '%s' with --pfm-events: %s.", event->name, reason);
}

int parse_pfm_event(struct word text, struct word shared, struct event *event, struct error *error)
{
	char typed[EVENT_NAME_MAX] = "";
	struct parts parts = {};
	const char *refusal;
	uint64_t selector;
	char *name;

	memcpy(typed, text.text, text.length);
	if (take_apart(typed, &parts, event, error))
		return -1;
	name = strstr(parts.theirs, "::");
	name = name ? name + strlen("::") : parts.theirs;

	refusal = libpfm_encode(parts.theirs, &selector);
	if (refusal)
		return refuse(event, name, refusal, error);
	event_set_raw(event, selector);
	event->needs_tsx = event_name_needs_tsx(name) || event_tsx_bits(event);

	/* As libpfm4 writes the levels: u=1:k=0. */
	if (!(selector & (CONFIG_USER | CONFIG_KERNEL)))
		return fail(error, "'%s' can never match: it leaves out both user and kernel mode.",
			    event->name);
	if (!(selector & CONFIG_KERNEL))
		event->levels = PMUSAMP_LEVEL_USER;
	else if (!(selector & CONFIG_USER))
		event->levels = PMUSAMP_LEVEL_KERNEL;
	return parse_modifiers(word_of(parts.ours), shared, event, error);
}
