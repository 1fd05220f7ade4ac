/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_DEBUG_INFO_H
#define SYMBOLS_DEBUG_INFO_H

#include "symbols/dso.h"

void debug_info_free(struct debug_info *info);

/* "file.c:12", printable; NULL if there is no line for the place. */
const char *place_source_line(struct place *place);

/* How to find the caller of the code at the place; NULL if the dso doesn't say. */
Dwarf_Frame *place_frame(struct place *place);

#endif
