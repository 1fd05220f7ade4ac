/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_READ_CURSOR_H
#define PERFDATA_READ_CURSOR_H

#include <string.h>
#include <sys/param.h>

#include "util/base.h"

/* After a compressed record, whose size is arbitrary, nothing in a file is aligned. */
typedef uint64_t loose_u64 __attribute__((aligned(1), may_alias));

/*
 * Reads bytes that nobody vouches for. Going past the end yields zeros and sets overrun, so a
 * parser checks once, when it has finished.
 */
struct cursor {
	const char *at;
	size_t left;
	bool overrun;
};

static inline struct cursor cursor_of(const void *bytes, size_t size)
{
	return (struct cursor){ .at = bytes, .left = size };
}

/* Returns NULL if that many are not there. */
static inline const void *take_array(struct cursor *cursor, uint64_t count, uint64_t each)
{
	const char *start = cursor->at;
	uint64_t size;

	if (__builtin_mul_overflow(count, each, &size) || size > cursor->left) {
		cursor->overrun = true;
		cursor->left = 0;
		return NULL;
	}
	cursor->at += size;
	cursor->left -= size;
	return start;
}

/* The writer's structure had `stored` bytes: it may be older and shorter than ours, or newer. */
static inline void take_struct(struct cursor *cursor, void *out, size_t size, uint64_t stored)
{
	const void *bytes = take_array(cursor, 1, stored);

	memset(out, 0, size);
	if (bytes)
		memcpy(out, bytes, MIN(size, stored));
}

static inline uint64_t take_u64(struct cursor *cursor)
{
	uint64_t value;

	take_struct(cursor, &value, sizeof(value), sizeof(value));
	return value;
}

static inline uint32_t take_u32(struct cursor *cursor)
{
	uint32_t value;

	take_struct(cursor, &value, sizeof(value), sizeof(value));
	return value;
}

static inline struct cursor take_part(struct cursor *cursor, uint64_t size)
{
	const void *bytes = take_array(cursor, 1, size);

	return bytes ? cursor_of(bytes, size) : (struct cursor){ .at = "", .overrun = true };
}

/* Takes a string and its NUL, but none of the padding. */
static inline const char *take_string(struct cursor *cursor)
{
	return take_array(cursor, 1, strnlen(cursor->at, cursor->left) + 1) ?: "";
}

#endif
