/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_ELF_FILE_H
#define SYMBOLS_ELF_FILE_H

#include <gelf.h>
#include <glib.h>

#include "perfdata/records.h"

/* Where to look for what a recording names. */
struct search_paths {
	const char *root;     /* before every path: "" or the argument of --symfs */
	const char *cache;    /* perf's ~/.debug */
	const char *kallsyms; /* the argument of --kallsyms, or NULL */
};

#define BUILD_ID_TEXT_SIZE (2 * BUILD_ID_MAX + 1)

void build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE]);
bool build_ids_equal(const struct build_id *a, const struct build_id *b);

/* A recording can name any path: this refuses devices and pipes. Returns -1 with errno set. */
int open_regular_file(const char *path);

/* These return NULL for anything but an ELF file. With an id, it must be the file's. */
Elf *elf_file_open(const char *path, const struct build_id *id);
Elf *elf_file_from_image(void *image, size_t size, const struct build_id *id);
Elf *elf_file_from_cache(const struct search_paths *paths, const struct build_id *id,
			 const char *kind);
Elf *elf_file_debug_by_id(const struct search_paths *paths, const struct build_id *id);

/* The separate debug file of a binary that lies at path, or NULL. */
Elf *elf_file_debug_of(const struct search_paths *paths, Elf *binary, const char *path);

static inline bool segment_holds(const GElf_Phdr *segment, uint64_t offset)
{
	return segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz;
}

/* The loaded segment that holds an offset in the file. */
bool elf_file_segment(Elf *elf, uint64_t offset, GElf_Phdr *segment);

#endif
