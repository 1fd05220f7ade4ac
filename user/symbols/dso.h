/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_DSO_H
#define SYMBOLS_DSO_H

#include "perfdata/read/description.h"
#include "symbols/elf_file.h"
#include "symbols/place.h"
#include "symbols/symtab.h"

enum dso_kind {
	DSO_NONE, /* there is nothing to read */
	DSO_FILE,
	DSO_VDSO,
	DSO_JIT,
	DSO_KERNEL,
	DSO_MODULE,
};

/* Something that holds code. Offsets in a file are the file's; in the others, addresses. */
struct dso {
	struct catalog *catalog;
	enum dso_kind kind;
	bool in_kernel;
	const char *path;
	const char *long_name; /* printable, as is name */
	const char *name;
	struct build_id build_id;

	/* Where the kernel's anchor symbol, or a module's start, was during the recording. */
	const char *anchor;
	uint64_t anchor_address;

	GHashTable *places;  /* by offset */
	struct place *whole; /* stands for all its code that has no name */

	/* Read when first needed. */
	bool loaded;
	Elf *binary;
	Elf *debug;
	GElf_Phdr segment; /* of the binary, that held the last offset */
	struct symtab *symtab;
	struct kallsyms *kallsyms; /* the catalog's, in place of a symtab */
	uint64_t slide; /* from an address in the recording to one among a kernel's symbols */
	struct debug_info *debug_info;
};

/* Owns the dsos, their places and their names. */
struct catalog {
	const struct search_paths *paths;
	const struct description *description;
	GStringChunk *strings;
	GHashTable *dsos;
	GPtrArray *places;	 /* by id */
	GBytes *vdso;		 /* the image in the recording, or NULL */
	bool has_kernel_symbols; /* in the recording */
	struct kallsyms *running_kallsyms;
	struct kallsyms *cached_kallsyms;
	unsigned int complaints;

	/* A function may stand for the places in it, which are then never made. */
	bool functions_suffice;
};

void catalog_init(struct catalog *catalog, const struct search_paths *paths,
		  const struct description *description);
void catalog_free(struct catalog *catalog);

/* id may be NULL. Files with one path and different ids are different dsos. */
struct dso *catalog_dso(struct catalog *catalog, enum dso_kind kind, const char *path,
			const struct build_id *id);

/* Says why a dso has no names, but only for the first few. */
void catalog_complain(struct catalog *catalog, const char *format, ...) PRINTF(2, 3);

static inline struct place *catalog_place(const struct catalog *catalog, uint32_t id)
{
	return catalog->places->pdata[id];
}

/* The address that the dso's symbols and debug information use for an offset. */
bool dso_address(struct dso *dso, uint64_t offset, uint64_t *address);

/* The symbol that covers an offset, and the offset at which it starts; NULL if there is none. */
const char *dso_symbol(struct dso *dso, uint64_t offset, uint64_t *start);

#endif
