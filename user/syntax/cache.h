/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_CACHE_H
#define SYNTAX_CACHE_H

#include "syntax/word.h"

#define CACHE_NAME_MAX 32

/* Whether the word is one of perf's spellings of a cache event. If so, writes the usual one. */
bool cache_event_spell(struct word word, char name[CACHE_NAME_MAX]);

#endif
