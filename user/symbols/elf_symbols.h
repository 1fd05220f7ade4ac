/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_ELF_SYMBOLS_H
#define SYMBOLS_ELF_SYMBOLS_H

#include <gelf.h>

#include "symbols/symtab.h"

/* The code symbols of a binary and its debug file, either of which may be NULL. */
struct symtab *elf_symbols_read(Elf *binary, Elf *debug);

#endif
