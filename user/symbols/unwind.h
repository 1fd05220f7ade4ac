/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_UNWIND_H
#define SYMBOLS_UNWIND_H

#include <elfutils/libdw.h>

#include "perfdata/read/sample.h"

/* In the order of the x86-64 ABI's DWARF numbers: the general registers, then the IP. */
#define UNWIND_REGISTERS 17

/* Walks the copy of a user stack that a sample holds. */
struct unwinder {
	uint64_t address; /* in the current frame's instruction: for a caller, inside the call */
	uint64_t registers[UNWIND_REGISTERS];
	uint32_t known; /* a bit for each register */
	uint64_t stack_start;
	struct cursor stack;
};

bool unwind_begin(struct unwinder *unwinder, const struct sample *sample);

/* Moves to the caller, by the rules for the current address. Returns false at the end. */
bool unwind_step(struct unwinder *unwinder, Dwarf_Frame *rules);

#endif
