// SPDX-License-Identifier: GPL-2.0
/* perf's cache events: CACHE[-OPERATION][-RESULT], each part with several spellings. */
#include "syntax/cache.h"

#include <string.h>

/* In each row, the first spelling is the usual one. */
static const char *const caches[] = {
	"L1-dcache l1-d l1d L1-data",
	"L1-icache l1-i l1i L1-instruction",
	"LLC L2",
	"dTLB d-tlb Data-TLB",
	"iTLB i-tlb Instruction-TLB",
	"branch bpu btb bpc",
	"node",
};

static const char *const operations[] = {
	"load loads read",
	"store stores write",
	"prefetch prefetches speculative-read speculative-load",
};

static const char *const plurals[] = { "loads", "stores", "prefetches" };

enum {
	ACCESS,
	MISS
};

static const char *const results[] = {
	[ACCESS] = "refs reference ops access",
	[MISS] = "misses miss",
};

/* Takes a spelling, and the dash behind it, off the front of rest. Returns its row, or -1. */
static int take_part(struct word *rest, const char *const *rows, int count)
{
	for (int row = 0; row < count; row++) {
		for (struct word spellings = word_of(rows[row]); spellings.text;) {
			struct word spelling = word_split(&spellings, ' ');
			size_t length = spelling.length;

			if (rest->length < length ||
			    strncasecmp(rest->text, spelling.text, length) != 0)
				continue;
			if (rest->length > length + 1 && rest->text[length] == '-')
				length++;
			else if (rest->length > length)
				continue;
			*rest = (struct word){ rest->text + length, rest->length - length };
			return row;
		}
	}
	return -1;
}

static struct word usual(const char *row)
{
	return (struct word){ row, strcspn(row, " ") };
}

bool cache_event_spell(struct word word, char name[CACHE_NAME_MAX])
{
	int cache = take_part(&word, caches, ARRAY_SIZE(caches));
	int operation = take_part(&word, operations, ARRAY_SIZE(operations));
	int result = take_part(&word, results, ARRAY_SIZE(results));

	if (cache < 0 || word.length)
		return false;
	if (operation < 0)
		operation = 0;
	if (result == MISS)
		snprintf(name, CACHE_NAME_MAX, "%.*s-%.*s-misses", WORD_ARGS(usual(caches[cache])),
			 WORD_ARGS(usual(operations[operation])));
	else
		snprintf(name, CACHE_NAME_MAX, "%.*s-%s", WORD_ARGS(usual(caches[cache])),
			 plurals[operation]);
	return true;
}
