/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_BUFFER_H
#define UTIL_BUFFER_H

#include "util/base.h"

/* Bytes that grow at the end; all zeros is an empty one. Running out of memory is fatal. */
struct buffer {
	char *data;
	size_t size;
	size_t capacity;
};

void buffer_put(struct buffer *buffer, const void *data, size_t size);
void buffer_put_u32(struct buffer *buffer, uint32_t value);
void buffer_put_u64(struct buffer *buffer, uint64_t value);
void buffer_put_zeros(struct buffer *buffer, size_t size);

/* Replaces the contents with a file's, followed by a NUL that size leaves out. Sets errno. */
int buffer_read_file(struct buffer *buffer, int directory, const char *path);

void buffer_free(struct buffer *buffer);

#endif
