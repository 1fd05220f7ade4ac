// SPDX-License-Identifier: GPL-2.0
#include "syntax/modifiers.h"

#include <string.h>

#include "syntax/number.h"

/* Accepted beside u and k, as by perf, though x86 has no such level. */
#define LEVEL_HYPERVISOR (1U << 31)

static const struct {
	char letter;
	const char *meaning;
} unsupported[] = {
	{ 'G', "guest only" }, { 'H', "host only" },	   { 'S', "sample read" },
	{ 'D', "pinned" },     { 'I', "not idle" },	   { 'W', "weak group" },
	{ 'e', "exclusive" },  { 'b', "counting by BPF" }, { 'R', "retire latency" },
};

static int refuse_modifier(char letter, const struct event *event, struct error *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(unsupported); i++)
		if (unsupported[i].letter == letter)
			return fail(
				error,
				"perf's modifier '%c' (%s) in '%s' is not supported; the contexts are t, s and i, in lower case.",
				letter, unsupported[i].meaning, event->name);
	return fail(error, "unknown modifier '%c' in '%s'; choose from: u k h t s i p P.", letter,
		    event->name);
}

static int apply_modifier(char letter, struct event *event, struct error *error)
{
	switch (letter) {
	case 'u':
		event->levels |= PMUSAMP_LEVEL_USER;
		return 0;
	case 'k':
		event->levels |= PMUSAMP_LEVEL_KERNEL;
		return 0;
	case 'h':
		event->levels |= LEVEL_HYPERVISOR;
		return 0;
	case 't':
		event->contexts |= CONTEXT_BIT(TASK);
		return 0;
	case 's':
		event->contexts |= CONTEXT_BIT(SOFTIRQ);
		return 0;
	case 'i':
		event->contexts |= CONTEXT_BIT(HARDIRQ);
		return 0;
	case 'p':
		if (++event->precise > MAX_PRECISE)
			return fail(error, "'%s' has too many p's: ppp is the most precise.",
				    event->name);
		return 0;
	case 'P':
		event->precise_if_possible = true;
		return 0;
	case ':':
		return fail(error, "write the modifiers of '%s' together, as in cycles:uk.",
			    event->name);
	default:
		return refuse_modifier(letter, event, error);
	}
}

int event_check_filters(const struct event *event, struct error *error)
{
	if (!event->levels)
		return fail(
			error,
			"'%s' can never match: h is the hypervisor level, which x86 lacks. Hardirq is i.",
			event->name);
	if (event->levels == PMUSAMP_LEVEL_USER && event->contexts &&
	    !(event->contexts & CONTEXT_BIT(TASK)))
		return fail(error,
			    "'%s' can never match: softirqs and hardirqs do not run in user mode.",
			    event->name);
	return 0;
}

static int apply_modifiers(struct word letters, struct event *event, struct error *error)
{
	for (size_t i = 0; i < letters.length; i++) {
		char letter = letters.text[i];

		if (letter != 'p' && memchr(letters.text, letter, i))
			return fail(error, "the modifier '%c' is repeated in '%s'.", letter,
				    event->name);
		if (apply_modifier(letter, event, error))
			return -1;
	}
	return 0;
}

int parse_modifiers(struct word own, struct word shared, struct event *event, struct error *error)
{
	if (apply_modifiers(own, event, error) || apply_modifiers(shared, event, error))
		return -1;
	event->levels = event->levels ? event->levels & BOTH_LEVELS : BOTH_LEVELS;
	return event_check_filters(event, error);
}

bool is_rate_term(struct word key)
{
	return word_is(key, "period") || word_is(key, "freq");
}

int parse_rate_term(struct word key, struct word value, struct event *event, struct error *error)
{
	bool is_period = word_is(key, "period");

	if (is_period ? event->frequency : event->period)
		return fail(error, "'%s' has both period and freq; choose one.", event->name);
	if (is_period)
		return parse_number(value, "period", 1, PMUSAMP_MAX_PERIOD, &event->period, error);
	return parse_number(value, "freq", 1, UINT32_MAX, &event->frequency, error);
}
