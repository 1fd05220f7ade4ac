/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_KALLSYMS_H
#define SYMBOLS_KALLSYMS_H

#include "symbols/symtab.h"

#define KERNEL_NAME "[kernel.kallsyms]"

/*
 * Reads a file in the format of /proc/kallsyms into a struct symtab for KERNEL_NAME and one for
 * each "[module]". A file that is missing, or that hides its addresses, gives none.
 */
GHashTable *kallsyms_read(const char *path);

#endif
