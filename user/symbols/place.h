/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_PLACE_H
#define SYMBOLS_PLACE_H

#include <elfutils/libdw.h>

#include "util/base.h"

/* An address in a dso. There is one object for each, so equal places are equal pointers. */
struct place {
	struct dso *dso;
	uint64_t offset;
	struct place *function; /* its first byte or, if it has no name, its dso's whole */
	const char *name;	/* printable; only a function has one */
	uint32_t id;

	/* Worked out when first needed. */
	bool frame_known;
	Dwarf_Frame *frame;
	const char *source_line;
};

/* It is its own function, still without a name, and the dso's catalog owns it. */
struct place *place_new(struct dso *dso, uint64_t offset);
void place_free(struct place *place);

/* The function that a symbol names. It replaces one of another name that began there. */
struct place *place_of_symbol(struct dso *dso, uint64_t start, const char *symbol);

/* The place at an offset that is known to belong to the function. */
struct place *place_within(struct place *function, uint64_t offset);

/* The place at an offset, in whichever function the dso's own symbols put it. */
struct place *place_at(struct dso *dso, uint64_t offset);

#endif
