// SPDX-License-Identifier: GPL-2.0
/*
 * A file is read some time after it was mapped, and may have been replaced or overwritten by then.
 * A wrong id is worse than none, so a mapping gets one only if its inode has provably not changed
 * since. Times here are by CLOCK_REALTIME, as an inode's are.
 */
#include "pmurec/build_ids.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "pmurec/mapped_file.h"

#define MAX_MEMORY (4 << 20)

/* An inode's times lag by up to a tick. */
#define LONGEST_TICK_NS (NSEC_PER_SEC / 100)

struct known_file {
	dev_t device; /* with inode, as mappings give them */
	uint64_t inode;
	const char *name; /* a container may know the same inode by another */
	struct stat status;
	uint64_t checked_ns; /* the status still held then; 0 if it was never read */
	struct build_id id;
	struct held_file *held; /* if its name does not lead to it */
};

static int compare_files(const void *left, const void *right)
{
	const struct known_file *a = left, *b = right;

	return COMPARE(a->inode, b->inode)	     ?:
		       COMPARE(a->device, b->device) ?:
						       strcmp(a->name, b->name);
}

static void forget_files(struct build_ids *ids)
{
	tdestroy(ids->files, free);
	ids->files = NULL;
	ids->memory = 0;
}

static struct known_file *find_file(struct build_ids *ids, const struct mapping *mapping)
{
	struct known_file key = { .device = makedev(mapping->major, mapping->minor),
				  .inode = mapping->inode,
				  .name = mapping->name };
	struct known_file **found = (struct known_file **)tfind(&key, &ids->files, compare_files);
	struct known_file *file;
	size_t name_size;

	if (found)
		return *found;
	if (ids->memory > MAX_MEMORY)
		forget_files(ids);

	name_size = strlen(key.name) + 1;
	ids->memory += sizeof(*file) + name_size;
	file = malloc(sizeof(*file) + name_size);
	if (!file)
		return NULL;
	*file = key;
	file->name = memcpy(file + 1, key.name, name_size);
	if (tsearch(file, &ids->files, compare_files))
		return file;
	free(file);
	return NULL;
}

static bool is_unchanged(const struct known_file *file)
{
	struct stat now;

	if (!file->checked_ns ||
	    (file->held ? fstat(file->held->fd, &now) : stat(file->name, &now)))
		return false;
	return now.st_dev == file->status.st_dev && now.st_ino == file->status.st_ino &&
	       timespec_ns(now.st_ctim) == timespec_ns(file->status.st_ctim);
}

static bool read_file(struct build_ids *ids, struct known_file *file, const struct mapping *mapping)
{
	struct mapped_file opened;
	struct build_id id;

	if (!mapped_file_open(mapping, &opened))
		return false;

	/* The status comes second, so that it shows a change made during the reading. */
	id = mapped_file_build_id(opened.fd);
	fstat(opened.fd, &file->status);
	file->id = id;
	file->held = NULL;
	if (id.size && !opened.reachable)
		file->held = held_files_add(&ids->held_files, opened.fd, mapping->name, &id);
	if (!file->held)
		close(opened.fd);
	return true;
}

/* One look at a file serves all the mappings that were made before it. */
static bool check_file(struct build_ids *ids, struct known_file *file,
		       const struct mapping *mapping, uint64_t mapped_ns)
{
	uint64_t now;

	if (file->checked_ns > mapped_ns)
		return true;
	now = clock_ns(CLOCK_REALTIME);
	if (!is_unchanged(file) && !read_file(ids, file, mapping))
		return false;

	/* Within a tick of one change, the next would not show. */
	file->checked_ns = now > timespec_ns(file->status.st_ctim) + LONGEST_TICK_NS ? now : 0;
	return true;
}

/* A file that is brand new, or was renamed or deleted since, passes only while it is in use. */
static bool was_mapped_as_it_is(const struct stat *file, const struct mapping *mapping,
				uint64_t mapped_ns)
{
	return timespec_ns(file->st_ctim) + LONGEST_TICK_NS < mapped_ns ||
	       (timespec_ns(file->st_mtim) < mapped_ns && mapped_file_is_in_use(mapping, file));
}

static const struct known_file *identify(struct build_ids *ids, struct mapping *mapping,
					 uint64_t mapped_ns)
{
	struct known_file *file;

	if (!ids->enabled || !(mapping->protection & PROT_EXEC) || !mapping->inode)
		return NULL;
	file = find_file(ids, mapping);
	if (!file || !check_file(ids, file, mapping, mapped_ns) || !file->id.size ||
	    !was_mapped_as_it_is(&file->status, mapping, mapped_ns))
		return NULL;
	mapping->build_id = file->id;
	return file;
}

void build_ids_identify(struct build_ids *ids, struct mapping *mapping, uint64_t listed_ns)
{
	const struct known_file *file = identify(ids, mapping, listed_ns);

	if (file && file->held)
		held_files_watch(&ids->held_files, file->held, mapping->pid);
}

void build_ids_stamp(struct build_ids *ids, struct iovec records, clockid_t clock)
{
	/* Read in this order, a delay between the two makes mappings seem older, which is safe. */
	uint64_t real_ns = clock_ns(CLOCK_REALTIME);
	uint64_t offset = real_ns - clock_ns(clock);
	struct perf_event_header *record;

	for (size_t at = 0; at < records.iov_len; at += record->size) {
		const struct known_file *file;
		struct mapping mapping;

		record = (struct perf_event_header *)((char *)records.iov_base + at);
		if (record->type != PERF_RECORD_MMAP2)
			continue;
		mapping = record_get_mapping(record);
		file = identify(ids, &mapping, mapping.time + offset);
		if (!file)
			continue;
		record_set_build_id(record, &mapping.build_id);
		if (file->held)
			file->held->wanted = true;
	}
}

void build_ids_free(struct build_ids *ids)
{
	forget_files(ids);
	held_files_free(&ids->held_files);
}
