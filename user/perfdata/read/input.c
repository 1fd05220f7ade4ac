// SPDX-License-Identifier: GPL-2.0
#include "perfdata/read/input.h"

#include <byteswap.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_HEADER_SIZE offsetof(struct perfdata_header, attr_size)
#define SECTION_MAX_SIZE (256 << 20)
#define SPOOL_STEP	 65536

static int cannot_read(const struct input *input, struct error *error)
{
	return fail(error, "cannot read '%s': %s.", input->name, strerror(errno));
}

static int damaged(const struct input *input, const char *part, struct error *error)
{
	return fail(error, "'%s' is damaged: its %s makes no sense.", input->name, part);
}

static int cut_in_header(const struct input *input, struct error *error)
{
	return fail(error, "'%s' is truncated within its header, so it holds no samples.",
		    input->name);
}

ssize_t input_read(struct input *input, void *bytes, size_t size, struct error *error)
{
	ssize_t got = read(input->fd, bytes, MIN(size, input->end - input->position));

	if (got < 0)
		return cannot_read(input, error);
	input->position += got;
	return got;
}

static bool fits(struct perfdata_section section, uint64_t file_size)
{
	return section.offset <= file_size && section.size <= file_size - section.offset;
}

/* Returns NULL if the file doesn't hold the section, so none can be larger than the file. */
static GByteArray *load(const struct input *input, struct perfdata_section section,
			uint64_t file_size)
{
	GByteArray *bytes;

	if (!fits(section, file_size) || section.size > SECTION_MAX_SIZE)
		return NULL;
	bytes = g_byte_array_set_size(g_byte_array_sized_new(section.size + 1), section.size);
	if (pread(input->fd, bytes->data, bytes->len, section.offset) != bytes->len)
		g_clear_pointer(&bytes, g_byte_array_unref);
	return bytes;
}

static struct cursor cursor_in(const GByteArray *bytes)
{
	return cursor_of(bytes->data, bytes->len);
}

static int read_events(const struct input *input, const struct perfdata_header *header,
		       uint64_t file_size, struct description *description, struct error *error)
{
	g_autoptr(GByteArray) table = load(input, header->attrs, file_size);
	uint64_t id_bytes = 0;

	if (!table)
		return cut_in_header(input, error);
	for (struct cursor rest = cursor_in(table); rest.left;) {
		struct cursor attr = take_part(&rest,
					       header->attr_size - sizeof(struct perfdata_section));
		g_autoptr(GByteArray) ids = NULL;
		struct perfdata_section place;

		take_struct(&rest, &place, sizeof(place), sizeof(place));
		ids = load(input, place, file_size);
		id_bytes += place.size;
		if (rest.overrun || !ids || id_bytes > file_size ||
		    !description_add_event(description, attr, cursor_in(ids)))
			return damaged(input, "list of events", error);
	}
	return 0;
}

static int read_features(struct input *input, const struct perfdata_header *header,
			 uint64_t file_size, struct description *description, struct error *error)
{
	struct perfdata_section place;
	uint64_t entry = input->end;

	for (unsigned int feature = 0; feature < PERFDATA_FEATURE_BITS; feature++) {
		g_autoptr(GByteArray) body = NULL;

		if (!(header->features[feature / 64] >> (feature % 64) & 1))
			continue;
		if (pread(input->fd, &place, sizeof(place), entry) != sizeof(place) ||
		    !fits(place, file_size)) {
			input->missing_features = true;
		} else if (description_wants_feature(feature)) {
			body = load(input, place, file_size);
			if (!body ||
			    !description_add_feature(description, feature, cursor_in(body)))
				return damaged(input, "trailer", error);
		}
		entry += sizeof(place);
	}
	return 0;
}

static int open_file_format(struct input *input, uint64_t file_size,
			    struct description *description, struct error *error)
{
	struct perfdata_header header;

	if (pread(input->fd, &header, sizeof(header), 0) != sizeof(header))
		return cut_in_header(input, error);
	if (read_events(input, &header, file_size, description, error))
		return -1;
	if (header.data.offset > file_size)
		return cut_in_header(input, error);
	if (header.data.offset < sizeof(header) || !description->events->len)
		return damaged(input, "header", error);

	input->position = header.data.offset;
	input->end = file_size;
	if (lseek(input->fd, input->position, SEEK_SET) < 0)
		return cannot_read(input, error);

	if (!header.data.size) {
		input->never_finished = true;
		return 0;
	}
	if (!fits(header.data, file_size)) {
		input->missing_bytes = header.data.size - (file_size - header.data.offset);
		return 0;
	}
	input->end = header.data.offset + header.data.size;
	return read_features(input, &header, file_size, description, error);
}

/* The file format keeps the events' names at its end, so it can't be read as it arrives. */
static int spool(struct input *input, const struct perfdata_header *start, struct error *error)
{
	char bytes[SPOOL_STEP];
	ssize_t got = PIPE_HEADER_SIZE;

	input->spool = tmpfile();
	memcpy(bytes, start, PIPE_HEADER_SIZE);
	while (input->spool && got > 0 && fwrite(bytes, got, 1, input->spool))
		got = input_read(input, bytes, sizeof(bytes), error);
	if (got < 0)
		return -1;
	if (got || fflush(input->spool))
		return fail(error, "cannot keep the piped file in /tmp: %s. Give -i its name.",
			    strerror(errno));
	input->fd = fileno(input->spool);
	return 0;
}

static int read_start(struct input *input, struct perfdata_header *header, struct error *error)
{
	ssize_t got = 1;

	while (got > 0 && input->position < PIPE_HEADER_SIZE)
		got = input_read(input, (char *)header + input->position,
				 PIPE_HEADER_SIZE - input->position, error);
	if (got < 0)
		return -1;
	if (!input->position)
		return fail(error, "'%s' is empty.", input->name);
	if (header->magic == bswap_64(PERFDATA_MAGIC))
		return fail(error, "'%s' comes from a big-endian machine; read it with perf.",
			    input->name);
	if (header->magic != PERFDATA_MAGIC)
		return fail(error, "'%s' is not a recording: it doesn't begin with PERFILE2.",
			    input->name);
	return got ? 0 : cut_in_header(input, error);
}

int input_open(struct input *input, int fd, const char *name, struct description *description,
	       struct error *error)
{
	struct perfdata_header header = {};
	struct stat status;

	*input = (struct input){ .name = name, .fd = fd, .end = SIZE_UNKNOWN };
	if (fstat(fd, &status))
		return cannot_read(input, error);
	if (read_start(input, &header, error))
		return -1;
	if (header.size == PIPE_HEADER_SIZE)
		return 0;
	if (header.size < sizeof(header))
		return damaged(input, "header", error);

	if (S_ISREG(status.st_mode))
		return open_file_format(input, status.st_size, description, error);
	if (spool(input, &header, error))
		return -1;
	return open_file_format(input, input->position, description, error);
}

void input_close(struct input *input)
{
	if (input->spool)
		fclose(input->spool);
}
