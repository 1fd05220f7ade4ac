/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_WORD_H
#define SYNTAX_WORD_H

#include "util/message.h"

/* A piece of an argument. Print it with "%.*s" and WORD_ARGS(), which cuts a long one short. */
struct word {
	const char *text;
	size_t length;
};

#define WORD_ARGS(word) (int)((word).length < 200 ? (word).length : 200), (word).text

struct word word_of(const char *text);

/* Compares without regard to case. */
bool word_is(struct word word, const char *name);

/* Takes what precedes the first separator off the front of rest. rest.text ends up NULL. */
struct word word_split(struct word *rest, char separator);

/* A row of a table of names, which ends with a NULL name. */
struct keyword {
	const char *name;
	uint64_t value;
	const char *refusal; /* for a name that perf knows and we don't support: why */
};

const struct keyword *keyword_find(const struct keyword *table, struct word word);

/* Keeps the name that a misspelt word most likely meant. Start with only word set. */
struct suggestion {
	struct word word;
	const char *name;
	size_t distance;
};

void suggestion_consider(struct suggestion *suggestion, const char *name);
void suggestion_consider_all(struct suggestion *suggestion, const struct keyword *table);

/* Says "unknown KIND 'word'", then the suggestion or, without one, the hint. */
void suggestion_explain(const struct suggestion *suggestion, const char *kind, const char *hint,
			struct error *error);

/* Finds a supported keyword, or explains why there is none. */
const struct keyword *keyword_parse(const struct keyword *table, struct word word, const char *kind,
				    struct error *error);

/* Writes the supported names, separated by spaces. */
void keyword_list(const struct keyword *table, char *list, size_t size);

#endif
