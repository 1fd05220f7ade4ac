// SPDX-License-Identifier: GPL-2.0
#include "util/buffer.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "util/message.h"

#define READ_SIZE 16384

/* Returns the end of the contents, with room for size bytes behind it. */
static char *reserve(struct buffer *buffer, size_t size)
{
	if (!buffer->data || buffer->capacity - buffer->size < size) {
		buffer->capacity = 2 * (buffer->size + size) + 1;
		buffer->data = reallocarray(buffer->data, buffer->capacity, 1);
		if (!buffer->data)
			errx(EXIT_REFUSED, "out of memory.");
	}
	return buffer->data + buffer->size;
}

void buffer_put(struct buffer *buffer, const void *data, size_t size)
{
	if (!size)
		return;
	memcpy(reserve(buffer, size), data, size);
	buffer->size += size;
}

void buffer_put_u32(struct buffer *buffer, uint32_t value)
{
	buffer_put(buffer, &value, sizeof(value));
}

void buffer_put_u64(struct buffer *buffer, uint64_t value)
{
	buffer_put(buffer, &value, sizeof(value));
}

void buffer_put_zeros(struct buffer *buffer, size_t size)
{
	memset(reserve(buffer, size), 0, size);
	buffer->size += size;
}

int buffer_read_file(struct buffer *buffer, int directory, const char *path)
{
	int fd = openat(directory, path, O_RDONLY | O_CLOEXEC);
	ssize_t got;

	if (fd < 0)
		return -1;
	buffer->size = 0;
	while ((got = read(fd, reserve(buffer, READ_SIZE), READ_SIZE)) > 0)
		buffer->size += got;
	buffer->data[buffer->size] = '\0';
	close(fd);
	return got < 0 ? -1 : 0;
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){};
}
