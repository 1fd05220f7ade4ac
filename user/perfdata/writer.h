/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_WRITER_H
#define PERFDATA_WRITER_H

#include <sys/uio.h>

#include "perfdata/compressor.h"
#include "perfdata/features.h"

/*
 * Writes perf.data so that a file is valid after every call, failed ones included, and at any
 * moment at which the process may be killed. Functions return 0, or -1 with errno set.
 */
struct writer {
	int fd;
	bool pipe_format;
	uint64_t size; /* of all that was written */
	struct perfdata_header header;
	struct compressor compressor;
};

int writer_begin(struct writer *writer, int fd, bool pipe_format,
		 const struct perfdata_event *events, size_t count);

/* From now on, records are compressed at that level of zstd. */
int writer_compress(struct writer *writer, int level);

/* Each run is a series of whole records. */
int writer_append(struct writer *writer, const struct iovec *runs, size_t count);

/* Appends the buffer's records, and empties it. */
int writer_flush(struct writer *writer, struct buffer *records);

/* For a file only: a pipe has no place for features at its end. */
int writer_finish(struct writer *writer, struct features *features);

void writer_free(struct writer *writer);

#endif
