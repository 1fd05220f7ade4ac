/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_JIT_MAP_H
#define SYMBOLS_JIT_MAP_H

#include "symbols/symtab.h"

/* Reads a perf-PID.map, with a notice of lines that make no sense. NULL if there is none. */
struct symtab *jit_map_read(const char *path);

#endif
