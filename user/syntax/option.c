// SPDX-License-Identifier: GPL-2.0
#include "syntax/option.h"

#include <string.h>

static bool is_perf_option(const struct option_set *set, struct word name)
{
	for (struct word rest = word_of(set->perf_long_options); rest.text;) {
		struct word known = word_split(&rest, ' ');

		if (known.length == name.length && !memcmp(known.text, name.text, name.length))
			return true;
	}
	return set->perf_short_options && keyword_find(set->perf_short_options, name);
}

/* The first option from there on that the word abbreviates, or the end of the table. */
static const struct option *next_completion(const struct option *option, struct word word)
{
	while (option->name && strncmp(option->name, word.text, word.length) != 0)
		option++;
	return option;
}

static int refuse_long_option(const struct option_set *set, const char *argument,
			      struct error *error)
{
	struct word value = word_of(argument + strlen("--"));
	struct suggestion suggestion = { .word = word_split(&value, '=') };
	const struct option *first = next_completion(set->long_options, suggestion.word);

	if (optopt)
		return fail(error, "--%.*s takes no value.", WORD_ARGS(suggestion.word));
	if (is_perf_option(set, suggestion.word))
		return fail(error, "perf's option --%.*s is not supported.",
			    WORD_ARGS(suggestion.word));
	/* getopt_long() would have taken the only one. */
	if (first->name)
		return fail(error, "--%.*s could be --%s or --%s; write more of it.",
			    WORD_ARGS(suggestion.word), first->name,
			    next_completion(first + 1, suggestion.word)->name);
	for (const struct option *option = set->long_options; option->name; option++)
		suggestion_consider(&suggestion, option->name);
	suggestion_explain(&suggestion, "option", set->hint, error);
	return -1;
}

static int refuse_option(const struct option_set *set, const char *argument, struct error *error)
{
	if (!strncmp(argument, "--", 2))
		return refuse_long_option(set, argument, error);
	for (const struct keyword *option = set->perf_short_options; option && option->name;
	     option++)
		if (option->value == (uint64_t)optopt)
			return fail(error, "perf's option -%c (--%s) is not supported.", optopt,
				    option->name);
	return fail(error, "unknown option '-%c'; %s.", optopt, set->hint);
}

int option_next(const struct option_set *set, int argc, char *const *argv, struct error *error)
{
	const char *argument = argv[optind ?: 1];
	int option = getopt_long(argc, argv, set->short_options, set->long_options, NULL);

	if (option == '?')
		return refuse_option(set, argument, error);
	if (option == ':')
		return fail(error, "%s needs a value; %s.", argument, set->hint);
	return option == -1 ? 0 : option;
}
