/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_SYMTAB_H
#define SYMBOLS_SYMTAB_H

#include <glib.h>

#include "util/base.h"

struct symbol {
	uint64_t start;
	const char *name;
	uint32_t size; /* it ends sooner if another begins */
	uint32_t rank; /* of symbols with one start, the highest is found */
};

/* Symbols by address: add them all, seal the table unless they came in order, then search it. */
struct symtab {
	GArray *symbols;
	GStringChunk *names;
};

struct symtab *symtab_new(void);
void symtab_free(struct symtab *symtab);

/* The name must outlive the table, as those from symtab_keep_name() do. */
void symtab_add(struct symtab *symtab, struct symbol symbol);
const char *symtab_keep_name(struct symtab *symtab, const char *name);

void symtab_seal(struct symtab *symtab);
const struct symbol *symtab_find(const struct symtab *symtab, uint64_t address);

/* A slow search, for an anchor. Returns 0 if the name is not there. */
uint64_t symtab_address_of(const struct symtab *symtab, const char *name);

/* In a sorted array of structures that begin with an address: the last at or below this one. */
void *find_floor(const GArray *array, uint64_t address);

#endif
