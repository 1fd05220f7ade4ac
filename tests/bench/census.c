// SPDX-License-Identifier: GPL-2.0
/*
 * census FILE [TYPE]: print how many samples, or records of a type, a perf.data holds, and their
 * size in bytes.
 * It shares no code with the recorder that it checks, and is quick enough to run in the guest.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

struct section {
	__u64 offset;
	__u64 size;
};

struct file_header {
	char magic[8];
	__u64 size;
	__u64 attr_size;
	struct section attrs;
	struct section data;
};

static struct section find_data(const char *file, size_t size)
{
	const struct file_header *header = (const void *)file;

	if (size < sizeof(*header) || memcmp(header->magic, "PERFILE2", sizeof(header->magic)) != 0)
		errx(1, "not a perf.data file");
	if (header->data.offset > size || header->data.size > size - header->data.offset)
		errx(1, "the file is cut short");
	return header->data;
}

static void count_records(const char *records, size_t size, unsigned long type)
{
	size_t count = 0, bytes = 0;

	while (size) {
		const struct perf_event_header *record = (const void *)records;

		if (size < sizeof(*record) || record->size < sizeof(*record) || record->size > size)
			errx(1, "a record is torn");
		if (record->type == type) {
			count++;
			bytes += record->size;
		}
		records += record->size;
		size -= record->size;
	}
	printf("%zu %zu\n", count, bytes);
}

int main(int argc, char **argv)
{
	struct section data;
	struct stat status;
	const char *file;
	int fd;

	if (argc != 2 && argc != 3)
		errx(2, "usage: census FILE [TYPE]");
	fd = open(argv[1], O_RDONLY);
	if (fd < 0 || fstat(fd, &status))
		err(1, "%s", argv[1]);
	file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (file == MAP_FAILED)
		err(1, "%s", argv[1]);

	data = find_data(file, status.st_size);
	count_records(file + data.offset, data.size,
		      argv[2] ? strtoul(argv[2], NULL, 10) : PERF_RECORD_SAMPLE);
	return 0;
}
