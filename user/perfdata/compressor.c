// SPDX-License-Identifier: GPL-2.0
/*
 * Each record is a zstd frame of its own. That keeps memory small at every level, and leaves
 * nothing pending when the recorder is killed.
 */
#include "perfdata/compressor.h"

#include <errno.h>
#include <sys/param.h>
#include <zstd.h>

#include "perfdata/format.h"

/* Input that does not shrink still fits in a record. */
#define PIECE_SIZE (63 << 10)

#define FEATURE_VERSION 0
#define FEATURE_ZSTD	1

static int put_piece(struct compressor *compressor, const char *piece, size_t size)
{
	struct perf_event_header header = { .type = PERFDATA_RECORD_COMPRESSED };
	char frame[ZSTD_COMPRESSBOUND(PIECE_SIZE)];
	size_t frame_size = ZSTD_compressCCtx(compressor->context, frame, sizeof(frame), piece,
					      size, compressor->level);

	_Static_assert(sizeof(header) + sizeof(frame) <= UINT16_MAX, "a record's size has 16 bits");
	if (ZSTD_isError(frame_size)) {
		errno = ENOMEM;
		return -1;
	}
	/* Not padded: a reader would take the padding for the next frame. */
	header.size = sizeof(header) + frame_size;
	buffer_put(&compressor->records, &header, sizeof(header));
	buffer_put(&compressor->records, frame, frame_size);
	compressor->bytes_in += size;
	compressor->bytes_out += header.size;
	return 0;
}

int compressor_run(struct compressor *compressor, const struct iovec *runs, size_t count,
		   struct iovec *result)
{
	if (!compressor->context)
		compressor->context = ZSTD_createCCtx();
	if (!compressor->context)
		return -1;

	compressor->records.size = 0;
	for (const struct iovec *run = runs; run < runs + count; run++) {
		/* Equal pieces, as a small last one would hardly shrink. */
		size_t piece = howmany(run->iov_len, howmany(run->iov_len, PIECE_SIZE) ?: 1);

		for (size_t at = 0; at < run->iov_len; at += piece)
			if (put_piece(compressor, (char *)run->iov_base + at,
				      MIN(piece, run->iov_len - at)))
				return -1;
	}
	*result = (struct iovec){ compressor->records.data, compressor->records.size };
	return 0;
}

void compressor_describe(const struct compressor *compressor, struct buffer *body)
{
	buffer_put_u32(body, FEATURE_VERSION);
	buffer_put_u32(body, FEATURE_ZSTD);
	buffer_put_u32(body, compressor->level);
	buffer_put_u32(body, compressor->bytes_in / (compressor->bytes_out ?: 1));
	/* The room that perf makes for one record's contents. */
	buffer_put_u32(body, 2 * PIECE_SIZE);
}

void compressor_free(struct compressor *compressor)
{
	ZSTD_freeCCtx(compressor->context);
	buffer_free(&compressor->records);
}
