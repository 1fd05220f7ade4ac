/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_KALLSYMS_H
#define SYMBOLS_KALLSYMS_H

#include "symbols/symtab.h"

#define KERNEL_NAME "[kernel.kallsyms]"

/* A file in the format of /proc/kallsyms. Returns NULL if it can't be read. */
struct kallsyms *kallsyms_open(const char *path);
void kallsyms_close(struct kallsyms *kallsyms);

/* One of the kernel's own functions, valid until the next call; or NULL. */
const struct symbol *kallsyms_find(struct kallsyms *kallsyms, uint64_t address);

/* Returns 0 if the name is not there, or the addresses are hidden. */
uint64_t kallsyms_address_of(struct kallsyms *kallsyms, const char *name);

/* The functions of a "[module]", which the caller frees; NULL if it has none. */
struct symtab *kallsyms_take_module(struct kallsyms *kallsyms, const char *name);

#endif
