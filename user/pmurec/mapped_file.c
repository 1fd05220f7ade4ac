// SPDX-License-Identifier: GPL-2.0
#include "pmurec/mapped_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "pmurec/maps.h"

#define PROC_PREFIX_MAX 80

/* The file may be anyone's: these keep a forged one from costing time or memory. */
#define MAX_SEGMENTS   64
#define MAX_NOTES_SIZE 65536

/* Opening a device or a pipe can have effects, so the file is examined first. */
static int open_regular(const char *path, struct stat *status)
{
	int place = open(path, O_PATH | O_CLOEXEC);
	char again[PROC_PREFIX_MAX];
	int fd = -1;

	if (place < 0)
		return -1;
	snprintf(again, sizeof(again), "/proc/self/fd/%d", place);
	if (!fstat(place, status) && S_ISREG(status->st_mode))
		fd = open(again, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	close(place);
	return fd;
}

/* On btrfs and overlayfs, stat() and mappings number a file differently. So map it, and compare. */
static bool maps_alike(int fd, const struct mapping *mapping)
{
	void *page = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0);
	struct buffer text = {};
	bool alike = false;
	struct mapping own;
	char *rest;

	if (page == MAP_FAILED)
		return false;
	rest = buffer_read_file(&text, AT_FDCWD, "/proc/self/maps") ? NULL : text.data;
	while (maps_next(&rest, PROT_READ, &own))
		if (own.start == (uintptr_t)page)
			alike = own.major == mapping->major && own.minor == mapping->minor &&
				own.inode == mapping->inode;
	buffer_free(&text);
	munmap(page, 1);
	return alike;
}

static bool try_path(const char *path, const struct mapping *mapping, struct mapped_file *file)
{
	file->fd = open_regular(path, &file->status);
	if (file->fd < 0)
		return false;
	if (file->status.st_dev == makedev(mapping->major, mapping->minor) ?
		    file->status.st_ino == mapping->inode :
		    maps_alike(file->fd, mapping))
		return true;
	close(file->fd);
	return false;
}

static void name_link(char *path, const struct mapping *mapping)
{
	snprintf(path, PROC_PREFIX_MAX, "/proc/%u/map_files/%" PRIx64 "-%" PRIx64, mapping->pid,
		 mapping->start, mapping->start + mapping->length);
}

bool mapped_file_open(const struct mapping *mapping, struct mapped_file *file)
{
	char path[PROC_PREFIX_MAX + PATH_MAX];

	file->reachable = try_path(mapping->name, mapping, file);
	if (file->reachable)
		return true;

	/* The first finds even a deleted file, but needs CAP_SYS_ADMIN and an unchanged range. */
	name_link(path, mapping);
	if (try_path(path, mapping, file))
		return true;
	snprintf(path, sizeof(path), "/proc/%u/root%s", mapping->pid, mapping->name);
	return try_path(path, mapping, file);
}

bool mapped_file_is_in_use(const struct mapping *mapping, const struct stat *file)
{
	char path[PROC_PREFIX_MAX];
	struct stat status;

	name_link(path, mapping);
	return !stat(path, &status) && status.st_dev == file->st_dev &&
	       status.st_ino == file->st_ino;
}

static void search_notes(Elf *elf, const GElf_Phdr *segment, struct build_id *id)
{
	Elf_Data *notes = elf_getdata_rawchunk(elf, segment->p_offset, segment->p_filesz,
					       segment->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
	size_t at = 0, name, body;
	GElf_Nhdr note;

	while (notes && (at = gelf_getnote(notes, at, &note, &name, &body))) {
		const char *bytes = notes->d_buf;

		if (note.n_type != NT_GNU_BUILD_ID || note.n_descsz > BUILD_ID_MAX ||
		    note.n_namesz != sizeof(ELF_NOTE_GNU) ||
		    memcmp(bytes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) != 0)
			continue;
		id->size = note.n_descsz;
		memcpy(id->bytes, bytes + body, id->size);
		return;
	}
}

struct build_id mapped_file_build_id(int fd)
{
	struct build_id id = {};
	GElf_Phdr segment;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	for (int i = 0; i < MAX_SEGMENTS && !id.size && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_NOTE && segment.p_filesz <= MAX_NOTES_SIZE)
			search_notes(elf, &segment, &id);
	elf_end(elf);
	return id;
}
