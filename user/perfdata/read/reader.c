// SPDX-License-Identifier: GPL-2.0
/* Cuts the input into records, and sends each on its way. */
#include "perfdata/read/reader.h"

#include <inttypes.h>
#include <zstd.h>

#include "perfdata/read/input.h"
#include "perfdata/read/order.h"

/* Far above any type in use, so that those of future kernels and perfs are passed over. */
#define RECORD_TYPE_LIMIT 128

/* Bytes on their way to becoming records. */
struct splitter {
	struct chunk *chunk;
	size_t parsed;
	size_t filled;
	uint64_t skip; /* trace data that follows a record, outside its size */
};

struct reader {
	struct description *description;
	const struct visitor *visitor;
	struct error *error;
	struct input input;
	struct order order;
	struct splitter stored;
	struct splitter inflated;
	ZSTD_DStream *zstd;
};

static bool damaged(const struct reader *reader, const struct perf_event_header *header)
{
	uint64_t offset = reader->input.position - (reader->stored.filled - reader->stored.parsed);

	error_set(reader->error,
		  "'%s' is damaged: a record of type %u and size %u, at or before byte %" PRIu64
		  ", makes no sense.",
		  reader->input.name, header->type, header->size, offset);
	return false;
}

static bool deliver(void *context, const struct raw_record *record)
{
	struct reader *reader = context;
	const struct visitor *visitor = reader->visitor;
	struct sample sample;
	struct change change;

	if (record->header.type == PERF_RECORD_SAMPLE) {
		if (!sample_decode(reader->description, record->header.misc, record->body, &sample))
			return damaged(reader, &record->header);
		return !visitor->sample(visitor->context, &sample, reader->error);
	}
	if (!sideband_decode(reader->description, &record->header, record->body, &change))
		return damaged(reader, &record->header);
	if (change.kind != CHANGE_NONE)
		visitor->change(visitor->context, &change);
	return true;
}

/* Returns how much may be added at chunk->bytes + filled. A record never spans two chunks. */
static size_t make_room(struct splitter *splitter)
{
	struct chunk *old = splitter->chunk;

	if (!old || splitter->filled == CHUNK_SIZE) {
		splitter->chunk = g_rc_box_new(struct chunk);
		splitter->filled -= splitter->parsed;
		if (old) {
			memcpy(splitter->chunk->bytes, old->bytes + splitter->parsed,
			       splitter->filled);
			g_rc_box_release(old);
		}
		splitter->parsed = 0;
	}
	return CHUNK_SIZE - splitter->filled;
}

static bool split(struct reader *reader, struct splitter *splitter);

/* The payloads of all compressed records form one stream, cut at arbitrary bytes. */
static bool inflate_record(struct reader *reader, struct raw_record *record)
{
	struct splitter *inflated = &reader->inflated;
	struct cursor payload = record->body;
	ZSTD_outBuffer out;
	ZSTD_inBuffer in;

	if (record->header.type == PERFDATA_RECORD_COMPRESSED2)
		payload = take_part(&record->body, take_u64(&record->body));
	if (!reader->zstd)
		reader->zstd = ZSTD_createDStream();
	if (payload.overrun || !reader->zstd)
		return damaged(reader, &record->header);

	in = (ZSTD_inBuffer){ payload.at, payload.left, 0 };
	do {
		size_t room = make_room(inflated);

		out = (ZSTD_outBuffer){ inflated->chunk->bytes + inflated->filled, room, 0 };
		if (ZSTD_isError(ZSTD_decompressStream(reader->zstd, &out, &in)))
			return damaged(reader, &record->header);
		inflated->filled += out.pos;
		if (!split(reader, inflated))
			return false;
	} while (in.pos < in.size || out.pos == out.size);
	return true;
}

static bool dispatch(struct reader *reader, struct splitter *splitter, const char *bytes)
{
	struct raw_record record = raw_record_at(bytes);
	uint32_t type = record.header.type;
	uint64_t time;

	switch (type) {
	case PERFDATA_RECORD_FINISHED_ROUND:
		return order_end_round(&reader->order, deliver, reader);
	case PERFDATA_RECORD_COMPRESSED:
	case PERFDATA_RECORD_COMPRESSED2:
		if (splitter == &reader->inflated)
			return damaged(reader, &record.header);
		return inflate_record(reader, &record);
	case PERFDATA_RECORD_TRACING_DATA:
		splitter->skip = take_u32(&record.body);
		return true;
	case PERFDATA_RECORD_AUXTRACE:
		splitter->skip = take_u64(&record.body);
		return true;
	}

	time = type < PERFDATA_RECORD_ATTR ? record_time(reader->description, type, record.body) :
					     0;
	if (!time || time == UINT64_MAX)
		return deliver(reader, &record);
	order_add(&reader->order, splitter->chunk, bytes, record.header.size, time);
	return !order_is_full(&reader->order) || order_end_round(&reader->order, deliver, reader);
}

static bool split(struct reader *reader, struct splitter *splitter)
{
	for (;;) {
		size_t skipped = MIN(splitter->skip, splitter->filled - splitter->parsed);
		struct perf_event_header header;
		const char *bytes;
		size_t left;

		splitter->skip -= skipped;
		splitter->parsed += skipped;
		bytes = splitter->chunk->bytes + splitter->parsed;
		left = splitter->filled - splitter->parsed;
		if (left < sizeof(header))
			return true;

		memcpy(&header, bytes, sizeof(header));
		if (header.size < sizeof(header) || !header.type ||
		    header.type >= RECORD_TYPE_LIMIT)
			return damaged(reader, &header);
		if (header.size > left)
			return true;
		if (!dispatch(reader, splitter, bytes))
			return false;
		splitter->parsed += header.size;
	}
}

static bool is_mid_record(const struct splitter *splitter)
{
	return splitter->filled > splitter->parsed || splitter->skip;
}

static void tell_what_is_missing(const struct reader *reader)
{
	const struct input *input = &reader->input;
	const struct description *description = reader->description;
	bool mid_record = is_mid_record(&reader->stored) || is_mid_record(&reader->inflated);

	if (input->missing_bytes)
		notice("'%s' is truncated: the last %" PRIu64
		       " bytes of records are missing, and so is the trailer with its build ids.",
		       input->name, input->missing_bytes);
	else if (input->missing_features)
		notice("'%s' is truncated: it has all its records, but part of the trailer (build ids, event names, counts) is missing.",
		       input->name);
	else if (mid_record && !input->never_finished)
		notice("'%s' is truncated within a record; that one and any after it are missing.",
		       input->name);
	else if (input->never_finished || (description->by_pmurec && !description->duration_ns))
		notice("'%s' was not finished by its recorder: the last samples and the trailer may be missing.",
		       input->name);
}

static int read_records(struct reader *reader)
{
	const struct visitor *visitor = reader->visitor;
	struct splitter *stored = &reader->stored;
	ssize_t got;

	do {
		size_t room = make_room(stored);

		visitor->progress(visitor->context, reader->input.position, reader->input.end);
		got = input_read(&reader->input, stored->chunk->bytes + stored->filled, room,
				 reader->error);
		if (got < 0)
			return -1;
		stored->filled += got;
		if (!split(reader, stored))
			return -1;
	} while (got);

	if (!order_drain(&reader->order, deliver, reader))
		return -1;
	tell_what_is_missing(reader);
	return 0;
}

int perfdata_read(int fd, const char *name, struct description *description,
		  const struct visitor *visitor, struct error *error)
{
	struct reader reader = { .description = description, .visitor = visitor, .error = error };
	int result;

	order_init(&reader.order, description);
	result = input_open(&reader.input, fd, name, description, error) ?: read_records(&reader);

	input_close(&reader.input);
	order_free(&reader.order);
	g_clear_pointer(&reader.stored.chunk, g_rc_box_release);
	g_clear_pointer(&reader.inflated.chunk, g_rc_box_release);
	ZSTD_freeDStream(reader.zstd);
	return result;
}
