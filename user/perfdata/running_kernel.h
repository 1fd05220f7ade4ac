/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_RUNNING_KERNEL_H
#define PERFDATA_RUNNING_KERNEL_H

#include "perfdata/records.h"

/* What a recorder stores about the kernel that it runs on, and a reader compares with its own. */

#define KERNEL_NOTES	    "/sys/kernel/notes"
#define MODULE_NOTES_FORMAT "/sys/module/%s/notes/.note.gnu.build-id"

#define MODULE_NAME_MAX 64

struct module {
	char name[MODULE_NAME_MAX];
	uint64_t start;
	uint64_t size;
	const char *file; /* relative to /lib/modules/RELEASE, if it is installed */
};

/* Leaves the id alone if the file has none. */
void build_id_from_notes(const char *path, struct build_id *id);

/* Appends a struct module, without its file, for each one whose address is not hidden. */
void list_modules(struct buffer *modules);

/* The ELF image that the kernel maps into 64-bit processes. Its size is 0 if there is none. */
const void *own_vdso(size_t *size);

#endif
