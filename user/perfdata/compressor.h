/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_COMPRESSOR_H
#define PERFDATA_COMPRESSOR_H

#include <sys/uio.h>

#include "util/buffer.h"

/* Turns records into perf's COMPRESSED records. Start with only level set. */
struct compressor {
	int level;
	uint64_t bytes_in, bytes_out;
	struct ZSTD_CCtx_s *context;
	struct buffer records;
};

/* The result is valid until the next call. Sets errno. */
int compressor_run(struct compressor *compressor, const struct iovec *runs, size_t count,
		   struct iovec *result);

/* Appends the body of the COMPRESSED feature. */
void compressor_describe(const struct compressor *compressor, struct buffer *body);

void compressor_free(struct compressor *compressor);

#endif
