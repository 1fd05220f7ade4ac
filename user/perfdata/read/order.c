// SPDX-License-Identifier: GPL-2.0
#include "perfdata/read/order.h"

#include "perfdata/read/sample.h"

/* One default-sized ring from each of 512 CPUs. */
#define ROUND_MAX_CHUNKS ((256 << 20) / CHUNK_SIZE)

struct run {
	uint64_t time; /* of the next record */
	uint64_t serial;
	uint64_t last_time;
	struct chunk *chunk;
	const char *next;
	const char *end;
};

static int compare_runs(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
	const struct run *a = left, *b = right;

	return COMPARE(a->time, b->time) ?: COMPARE(a->serial, b->serial);
}

static void free_run(void *data)
{
	struct run *run = data;

	g_rc_box_release(run->chunk);
	g_free(run);
}

static void close_run(struct order *order)
{
	if (order->open)
		g_tree_insert(order->runs, order->open, NULL);
	order->open = NULL;
}

void order_init(struct order *order, const struct description *description)
{
	*order = (struct order){
		.description = description,
		.runs = g_tree_new_full(compare_runs, NULL, free_run, NULL),
	};
}

void order_free(struct order *order)
{
	close_run(order);
	g_tree_unref(order->runs);
}

void order_add(struct order *order, struct chunk *chunk, const char *record, size_t size,
	       uint64_t time)
{
	struct run *run = order->open;

	if (!run || run->chunk != chunk || run->end != record || time < run->last_time) {
		close_run(order);
		run = order->open = g_new(struct run, 1);
		*run = (struct run){
			.time = time,
			.serial = ++order->serial,
			.chunk = g_rc_box_acquire(chunk),
			.next = record,
		};
		order->chunks_in_round += chunk != order->last_chunk;
		order->last_chunk = chunk;
	}
	run->end = record + size;
	run->last_time = time;
	order->newest = MAX(order->newest, time);
}

bool order_is_full(const struct order *order)
{
	return order->chunks_in_round > ROUND_MAX_CHUNKS;
}

static struct run *first_run(const struct order *order)
{
	GTreeNode *node = g_tree_node_first(order->runs);

	return node ? g_tree_node_key(node) : NULL;
}

/* Takes the earliest run's records until another run's turn comes. */
static bool deliver_run(struct order *order, struct run *run, uint64_t limit, order_sink sink,
			void *context)
{
	struct raw_record record = raw_record_at(run->next);
	const struct run *rival;
	bool going;

	g_tree_steal(order->runs, run);
	rival = first_run(order);
	do {
		going = sink(context, &record);
		run->next += record.header.size;
		if (run->next == run->end) {
			free_run(run);
			return going;
		}
		record = raw_record_at(run->next);
		run->time = record_time(order->description, record.header.type, record.body);
	} while (going && run->time <= limit && (!rival || compare_runs(run, rival, NULL) < 0));

	g_tree_insert(order->runs, run, NULL);
	return going;
}

static bool deliver_until(struct order *order, uint64_t limit, order_sink sink, void *context)
{
	struct run *run;

	close_run(order);
	while ((run = first_run(order)) && run->time <= limit)
		if (!deliver_run(order, run, limit, sink, context))
			return false;
	return true;
}

bool order_end_round(struct order *order, order_sink sink, void *context)
{
	uint64_t limit = order->round_newest;

	order->round_newest = order->newest;
	order->chunks_in_round = 0;
	return deliver_until(order, limit, sink, context);
}

bool order_drain(struct order *order, order_sink sink, void *context)
{
	return deliver_until(order, UINT64_MAX, sink, context);
}
