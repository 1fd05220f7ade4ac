/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_RANGES_H
#define SYMBOLS_RANGES_H

#include <glib.h>

#include "util/base.h"

/* Addresses that stand for a piece of a dso, or of one function. */
struct range {
	uint64_t start;
	uint64_t end;
	uint64_t offset; /* that start stands for */

	/* All ranges of a set use the same one. */
	union {
		struct dso *dso;
		struct place *function;
		const char *symbol;
	};
};

/* Disjoint ranges, such as a process's mappings. They are shared until one holder changes them. */
struct ranges {
	GTree *tree;
	const struct range *last_found; /* most searches end there again */
	unsigned int holders;
	uint64_t version; /* the holders' to set */
};

struct ranges *ranges_new(void);
struct ranges *ranges_share(struct ranges *ranges);
void ranges_release(struct ranges *ranges);

/* Cuts away whatever the range overlaps. Returns whether earlier look-ups may now be stale. */
bool ranges_put(struct ranges **ranges, const struct range *range);

const struct range *ranges_find(struct ranges *ranges, uint64_t address);

#endif
