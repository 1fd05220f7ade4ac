// SPDX-License-Identifier: GPL-2.0
/* Finds the ELF files that belong to a recording, and no others. */
#include "symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define DEBUG_DIRECTORY "/usr/lib/debug"

void build_id_text(const struct build_id *id, char text[BUILD_ID_TEXT_SIZE])
{
	static const char digits[] = "0123456789abcdef";

	for (size_t i = 0; i < id->size; i++) {
		*text++ = digits[id->bytes[i] >> 4];
		*text++ = digits[id->bytes[i] & 0xf];
	}
	*text = '\0';
}

/* Older perfs pad a short id with zeros, and don't store its size. */
bool build_ids_equal(const struct build_id *a, const struct build_id *b)
{
	for (size_t i = 0; i < BUILD_ID_MAX; i++)
		if ((i < a->size ? a->bytes[i] : 0) != (i < b->size ? b->bytes[i] : 0))
			return false;
	return true;
}

static struct build_id build_id_of(Elf *elf)
{
	struct build_id id = {};
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);

	if (size > 0) {
		id.size = MIN(size, BUILD_ID_MAX);
		memcpy(id.bytes, bytes, id.size);
	}
	return id;
}

int open_regular_file(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = EINVAL;
		return -1;
	}
	return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

static Elf *keep_if_right(Elf *elf, const struct build_id *wanted)
{
	if (elf_kind(elf) == ELF_K_ELF) {
		struct build_id id = build_id_of(elf);

		if (!wanted || !wanted->size || build_ids_equal(&id, wanted))
			return elf;
	}
	elf_end(elf);
	return NULL;
}

Elf *elf_file_open(const char *path, const struct build_id *id)
{
	int fd = open_regular_file(path);
	Elf *elf;

	if (fd < 0)
		return NULL;
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	/* A recording may name more files than we can keep open. */
	elf_cntl(elf, ELF_C_FDREAD);
	close(fd);
	return keep_if_right(elf, id);
}

Elf *elf_file_from_image(void *image, size_t size, const struct build_id *id)
{
	elf_version(EV_CURRENT);
	return keep_if_right(elf_memory(image, size), id);
}

static Elf *open_by_id(const char *directory, const struct build_id *id, const char *suffix)
{
	char text[BUILD_ID_TEXT_SIZE];
	g_autofree char *path = NULL;

	if (!id->size)
		return NULL;
	build_id_text(id, text);
	path = g_strdup_printf("%s/.build-id/%.2s/%s%s", directory, text, text + 2, suffix);
	return elf_file_open(path, id);
}

Elf *elf_file_from_cache(const struct search_paths *paths, const struct build_id *id,
			 const char *kind)
{
	g_autofree char *suffix = g_strconcat("/", kind, NULL);

	return open_by_id(paths->cache, id, suffix);
}

Elf *elf_file_debug_by_id(const struct search_paths *paths, const struct build_id *id)
{
	g_autofree char *directory = g_strconcat(paths->root, DEBUG_DIRECTORY, NULL);

	return open_by_id(directory, id, ".debug") ?: elf_file_from_cache(paths, id, "debug");
}

static bool has_checksum(Elf *elf, GElf_Word checksum)
{
	size_t size;
	const void *bytes = elf_rawfile(elf, &size);

	return bytes && crc32_z(0, bytes, size) == checksum;
}

Elf *elf_file_debug_of(const struct search_paths *paths, Elf *binary, const char *path)
{
	static const char *const places[][2] = { { "", "/" },
						 { "", "/.debug/" },
						 { DEBUG_DIRECTORY, "/" } };
	g_autofree char *directory = g_path_get_dirname(path);
	struct build_id id = build_id_of(binary);
	Elf *debug = elf_file_debug_by_id(paths, &id);
	GElf_Word checksum;
	const char *link = dwelf_elf_gnu_debuglink(binary, &checksum);

	for (size_t i = 0; link && !debug && i < ARRAY_SIZE(places); i++) {
		g_autofree char *candidate = g_strconcat(paths->root, places[i][0], directory,
							 places[i][1], link, NULL);

		debug = elf_file_open(candidate, &id);
		if (debug && !id.size && !has_checksum(debug, checksum))
			g_clear_pointer(&debug, elf_end);
	}
	return debug;
}

bool elf_file_segment(Elf *elf, uint64_t offset, GElf_Phdr *segment)
{
	for (int i = 0; gelf_getphdr(elf, i, segment); i++)
		if (segment_holds(segment, offset))
			return true;
	return false;
}
