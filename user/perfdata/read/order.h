/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_READ_ORDER_H
#define PERFDATA_READ_ORDER_H

#include "perfdata/read/description.h"

#define CHUNK_SIZE (256 << 10)

/* A piece of the input, in a GRcBox. It lives while a record in it waits for its turn. */
struct chunk {
	char bytes[CHUNK_SIZE];
};

/* A whole record, where it was read. */
struct raw_record {
	struct perf_event_header header;
	struct cursor body;
};

static inline struct raw_record raw_record_at(const char *bytes)
{
	struct raw_record record;

	memcpy(&record.header, bytes, sizeof(record.header));
	record.body = cursor_of(bytes + sizeof(record.header),
				record.header.size - sizeof(record.header));
	return record;
}

/*
 * Puts records into the order of their times. Each CPU's records arrive in long sorted runs, so
 * the runs are merged where they lie, and no record is copied.
 */
struct order {
	const struct description *description;
	GTree *runs;
	struct run *open;	/* may still grow, and is not in the tree */
	uint64_t serial;	/* of the latest run: among equal times, the file's order holds */
	uint64_t newest;	/* time so far */
	uint64_t round_newest;	/* the same, when the last round ended */
	size_t chunks_in_round; /* that runs were added from */
	const struct chunk *last_chunk;
};

/* Returns false to stop. */
typedef bool (*order_sink)(void *context, const struct raw_record *record);

void order_init(struct order *order, const struct description *description);
void order_free(struct order *order);

void order_add(struct order *order, struct chunk *chunk, const char *record, size_t size,
	       uint64_t time);

/* A file without rounds must not be held whole: this says when to end one anyway. */
bool order_is_full(const struct order *order);

/* Every CPU has been read once more, so nothing older than the previous round's end can come. */
bool order_end_round(struct order *order, order_sink sink, void *context);

bool order_drain(struct order *order, order_sink sink, void *context);

#endif
