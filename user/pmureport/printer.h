/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_PRINTER_H
#define PMUREPORT_PRINTER_H

#include <stdio.h>
#include <string.h>

#include "util/base.h"

/*
 * Gathers the small pieces of long listings, for which calls into stdio would take most of
 * the time. A failed write shows in the file's error flag.
 */
struct printer {
	FILE *file;
	size_t used;
	char bytes[64 << 10];
};

static inline void printer_flush(struct printer *out)
{
	fwrite_unlocked(out->bytes, 1, out->used, out->file);
	out->used = 0;
}

/* Returns where to write that many bytes, which must be few. */
static inline char *printer_take(struct printer *out, size_t size)
{
	if (size > sizeof(out->bytes) - out->used)
		printer_flush(out);
	out->used += size;
	return out->bytes + out->used - size;
}

static __always_inline void put(struct printer *out, const char *text)
{
	size_t length = strlen(text);

	if (length <= sizeof(out->bytes)) {
		memcpy(printer_take(out, length), text, length);
	} else {
		printer_flush(out);
		fputs_unlocked(text, out->file);
	}
}

static inline void put_char(struct printer *out, char character)
{
	*printer_take(out, 1) = character;
}

static inline void put_padding(struct printer *out, size_t width, size_t used)
{
	if (used < width)
		memset(printer_take(out, width - used), ' ', width - used);
}

static inline void put_right(struct printer *out, const char *text, size_t width)
{
	put_padding(out, width, strlen(text));
	put(out, text);
}

/* Returns the length. */
static __always_inline size_t put_number(struct printer *out, uint64_t value, unsigned int base,
					 size_t width, char padding)
{
	size_t digits = 1, length;
	char *start;

	for (uint64_t rest = value; rest >= base; rest /= base)
		digits++;
	length = digits > width ? digits : width;
	start = printer_take(out, length);
	if (width)
		memset(start, padding, width);
	for (char *at = start + length; digits--; value /= base)
		*--at = "0123456789abcdef"[value % base];
	return length;
}

static __always_inline void put_hex(struct printer *out, uint64_t value, size_t width)
{
	put_number(out, value, 16, width, ' ');
}

static __always_inline void put_decimal(struct printer *out, uint64_t value, size_t width,
					char padding)
{
	put_number(out, value, 10, width, padding);
}

#endif
