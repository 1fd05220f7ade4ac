// SPDX-License-Identifier: GPL-2.0
#include "perfdata/running_kernel.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/param.h>

/* The file is a series of ELF notes. */
void build_id_from_notes(const char *path, struct build_id *id)
{
	struct buffer notes = {};
	Elf64_Nhdr note;

	if (buffer_read_file(&notes, AT_FDCWD, path))
		notes.size = 0;
	for (size_t at = 0; at + sizeof(note) <= notes.size;) {
		size_t name = at + sizeof(note);
		size_t body;

		memcpy(&note, notes.data + at, sizeof(note));
		body = name + roundup((size_t)note.n_namesz, 4);
		at = body + roundup((size_t)note.n_descsz, 4);
		if (at <= notes.size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_descsz <= BUILD_ID_MAX && !strcmp(notes.data + name, ELF_NOTE_GNU)) {
			id->size = note.n_descsz;
			memcpy(id->bytes, notes.data + body, id->size);
		}
	}
	buffer_free(&notes);
}

/* A line of /proc/modules: NAME SIZE USERS DEPENDENTS STATE 0xADDRESS [TAINTS] */
void list_modules(struct buffer *modules)
{
	struct buffer text = {};
	char *rest = buffer_read_file(&text, AT_FDCWD, "/proc/modules") ? NULL : text.data;

	while (rest) {
		char *line = strsep(&rest, "\n");
		const char *name = strsep(&line, " ");
		const char *address = line ? strstr(line, " 0x") : NULL;
		struct module module = {};

		if (!address)
			continue;
		snprintf(module.name, sizeof(module.name), "%s", name);
		module.size = strtoull(line, NULL, 10);
		module.start = strtoull(address, NULL, 16);
		if (module.start)
			buffer_put(modules, &module, sizeof(module));
	}
	buffer_free(&text);
}

/* The section headers come last. */
const void *own_vdso(size_t *size)
{
	const Elf64_Ehdr *image = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);

	*size = image ? image->e_shoff + image->e_shnum * image->e_shentsize : 0;
	return image;
}
