// SPDX-License-Identifier: GPL-2.0
/* Words, tables of names, and suggestions for misspelt ones. */
#include "syntax/word.h"

#include <string.h>
#include <sys/param.h>

#define SUGGESTION_MAX_LENGTH 64

struct word word_of(const char *text)
{
	return (struct word){ text, strlen(text) };
}

bool word_is(struct word word, const char *name)
{
	return strlen(name) == word.length && !strncasecmp(word.text, name, word.length);
}

struct word word_split(struct word *rest, char separator)
{
	const char *end = memchr(rest->text, separator, rest->length);
	struct word first = *rest;

	if (end) {
		first.length = end - first.text;
		*rest = (struct word){ end + 1, rest->length - first.length - 1 };
	} else {
		*rest = (struct word){};
	}
	return first;
}

const struct keyword *keyword_find(const struct keyword *table, struct word word)
{
	for (; table->name; table++)
		if (word_is(word, table->name))
			return table;
	return NULL;
}

/* Levenshtein's distance, for a word of at most SUGGESTION_MAX_LENGTH. */
static size_t edit_distance(struct word word, const char *name)
{
	size_t row[SUGGESTION_MAX_LENGTH + 1];

	for (size_t i = 0; i <= word.length; i++)
		row[i] = i;
	for (; *name; name++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= word.length; i++) {
			bool differs = strncasecmp(&word.text[i - 1], name, 1) != 0;
			size_t replaced = diagonal + differs;

			diagonal = row[i];
			row[i] = MIN(replaced, MIN(row[i], row[i - 1]) + 1);
		}
	}
	return row[word.length];
}

void suggestion_consider(struct suggestion *suggestion, const char *name)
{
	size_t length = suggestion->word.length;
	size_t limit = (length + 2) / 3;
	size_t distance;

	if (length > SUGGESTION_MAX_LENGTH || strlen(name) > length + limit)
		return;
	distance = edit_distance(suggestion->word, name);
	if (distance > limit || distance >= length)
		return;
	if (!suggestion->name || distance < suggestion->distance) {
		suggestion->name = name;
		suggestion->distance = distance;
	}
}

void suggestion_consider_all(struct suggestion *suggestion, const struct keyword *table)
{
	for (; table->name; table++)
		if (!table->refusal)
			suggestion_consider(suggestion, table->name);
}

void suggestion_explain(const struct suggestion *suggestion, const char *kind, const char *hint,
			struct error *error)
{
	if (suggestion->name)
		error_set(error, "unknown %s '%.*s'; did you mean '%s'?", kind,
			  WORD_ARGS(suggestion->word), suggestion->name);
	else
		error_set(error, "unknown %s '%.*s'; %s.", kind, WORD_ARGS(suggestion->word), hint);
}

void keyword_list(const struct keyword *table, char *list, size_t size)
{
	size_t used = 0;

	list[0] = '\0';
	for (; table->name && used < size; table++)
		if (!table->refusal)
			used += snprintf(list + used, size - used, used ? " %s" : "%s",
					 table->name);
}

const struct keyword *keyword_parse(const struct keyword *table, struct word word, const char *kind,
				    struct error *error)
{
	const struct keyword *keyword = keyword_find(table, word);
	struct suggestion suggestion = { .word = word };
	char hint[MESSAGE_MAX / 2] = "choose from: ";

	if (keyword && !keyword->refusal)
		return keyword;
	if (keyword) {
		error_set(error, "the %s '%s' is not supported: %s.", kind, keyword->name,
			  keyword->refusal);
		return NULL;
	}
	suggestion_consider_all(&suggestion, table);
	keyword_list(table, hint + strlen(hint), sizeof(hint) - strlen(hint));
	suggestion_explain(&suggestion, kind, hint, error);
	return NULL;
}
