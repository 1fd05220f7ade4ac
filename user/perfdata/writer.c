// SPDX-License-Identifier: GPL-2.0
#include "perfdata/writer.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "perfdata/records.h"

/*
 * Returns how many bytes were written; errno says why, if that is not all. Not one writev():
 * for each page that it fills, a file system may first touch all that is left to write.
 */
static size_t write_runs(int fd, const struct iovec *runs, size_t count)
{
	struct pollfd room = { .fd = fd, .events = POLLOUT };
	size_t total = 0;

	for (; count; runs++, count--) {
		for (size_t done = 0; done < runs->iov_len;) {
			ssize_t written = write(fd, (char *)runs->iov_base + done,
						runs->iov_len - done);

			if (written >= 0)
				done += written;
			else if (errno == EAGAIN)
				poll(&room, 1, -1);
			else
				return total + done;
		}
		total += runs->iov_len;
	}
	return total;
}

static int write_buffer(struct writer *writer, const struct buffer *buffer)
{
	struct iovec run = { buffer->data, buffer->size };

	if (write_runs(writer->fd, &run, 1) != buffer->size)
		return -1;
	writer->size += buffer->size;
	return 0;
}

static int write_header(struct writer *writer)
{
	return pwrite(writer->fd, &writer->header, sizeof(writer->header), 0) < 0 ? -1 : 0;
}

static void put_file_head(struct buffer *head, struct perfdata_header *header,
			  const struct perfdata_event *events, size_t count)
{
	header->size = sizeof(*header);
	header->attr_size = PERFDATA_ATTR_SIZE + sizeof(struct perfdata_section);
	header->attrs.offset = header->size + count * sizeof(uint64_t);
	header->attrs.size = count * header->attr_size;
	header->data.offset = header->attrs.offset + header->attrs.size;

	buffer_put(head, header, header->size);
	for (size_t i = 0; i < count; i++)
		buffer_put_u64(head, events[i].id);
	for (size_t i = 0; i < count; i++) {
		struct perfdata_section ids = { header->size + i * sizeof(uint64_t),
						sizeof(uint64_t) };

		buffer_put(head, &events[i].attr, PERFDATA_ATTR_SIZE);
		buffer_put(head, &ids, sizeof(ids));
	}
}

static void put_pipe_head(struct buffer *head, struct perfdata_header *header,
			  const struct perfdata_event *events, size_t count)
{
	header->size = offsetof(struct perfdata_header, attr_size);
	buffer_put(head, header, header->size);
	for (size_t i = 0; i < count; i++)
		record_put_attr(head, &events[i]);
}

int writer_begin(struct writer *writer, int fd, bool pipe_format,
		 const struct perfdata_event *events, size_t count)
{
	struct buffer head = {}, names = {};
	int result;

	*writer = (struct writer){ .fd = fd, .pipe_format = pipe_format };
	writer->header.magic = PERFDATA_MAGIC;
	if (pipe_format)
		put_pipe_head(&head, &writer->header, events, count);
	else
		put_file_head(&head, &writer->header, events, count);

	/* The names are among the records too, as only a finished file has features. */
	for (size_t i = 0; i < count; i++)
		record_put_update(&names, PERFDATA_UPDATE_NAME, events[i].id, events[i].name,
				  strlen(events[i].name) + 1);

	result = write_buffer(writer, &head) ? -1 : writer_flush(writer, &names);
	buffer_free(&head);
	buffer_free(&names);
	return result;
}

static int commit(struct writer *writer, size_t size)
{
	writer->size += size;
	writer->header.data.size += size;
	return writer->pipe_format ? 0 : write_header(writer);
}

/* Keeps the whole records among the bytes that a failed write did store. */
static void salvage(struct writer *writer, const struct iovec *runs, size_t count, size_t written)
{
	int write_errno = errno;
	size_t whole = 0;

	for (; count > 1 && written >= runs->iov_len; runs++, count--) {
		whole += runs->iov_len;
		written -= runs->iov_len;
	}
	commit(writer, whole + whole_records_size(runs->iov_base, written));
	errno = write_errno;
}

static int append(struct writer *writer, const struct iovec *runs, size_t count)
{
	size_t size = 0;
	size_t written;

	for (size_t i = 0; i < count; i++)
		size += runs[i].iov_len;
	if (!size)
		return 0;

	written = write_runs(writer->fd, runs, count);
	if (written == size)
		return commit(writer, size);
	salvage(writer, runs, count, written);
	return -1;
}

int writer_append(struct writer *writer, const struct iovec *runs, size_t count)
{
	struct iovec compressed;

	if (!writer->compressor.level)
		return append(writer, runs, count);
	if (compressor_run(&writer->compressor, runs, count, &compressed))
		return -1;
	return append(writer, &compressed, 1);
}

/* The feature is among the records too, for a pipe and for a file that is cut short. */
int writer_compress(struct writer *writer, int level)
{
	struct compressor compressor = { .level = level };
	struct buffer body = {}, record = {};
	int result;

	compressor_describe(&compressor, &body);
	record_put_feature(&record, PERFDATA_COMPRESSED, &body);
	result = writer_flush(writer, &record);
	buffer_free(&body);
	buffer_free(&record);
	writer->compressor = compressor;
	return result;
}

int writer_flush(struct writer *writer, struct buffer *records)
{
	struct iovec run = { records->data, records->size };

	records->size = 0;
	return writer_append(writer, &run, 1);
}

int writer_finish(struct writer *writer, struct features *features)
{
	struct buffer tail = {};
	int result;

	if (writer->compressor.level)
		compressor_describe(&writer->compressor,
				    features_add(features, PERFDATA_COMPRESSED));
	features_lay_out(features, writer->size, &tail);
	result = write_buffer(writer, &tail);
	buffer_free(&tail);
	if (result)
		return -1;

	/* Last, so that the header never promises sections that aren't there. */
	memcpy(writer->header.features, features->present, sizeof(features->present));
	return write_header(writer);
}

void writer_free(struct writer *writer)
{
	compressor_free(&writer->compressor);
}
