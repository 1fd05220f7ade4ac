// SPDX-License-Identifier: GPL-2.0
/*
 * One work item makes passes over all rings. When the socket is full it leaves off, and later
 * goes on from the same place, so a slow recorder starves no CPU.
 */
#include <linux/irq_work.h>
#include <linux/rcupdate.h>
#include <linux/workqueue.h>

#include "mappings.h"
#include "message.h"
#include "precise.h"
#include "record.h"
#include "stream.h"
#include "symbols.h"

#define FLUSH_JIFFIES	  msecs_to_jiffies(PMUSAMP_FLUSH_MS)
#define MAX_RETRY_JIFFIES msecs_to_jiffies(PMUSAMP_FLUSH_MS / 4)

/* perf's own record: all that is older than the newest of the round before has been sent. */
#define PERF_RECORD_FINISHED_ROUND 68

enum stage {
	STAGE_IDLE,
	STAGE_RINGS,
	STAGE_LOSSES,
	STAGE_ROUND,
	STAGE_COUNTS,
	STAGE_END,
	STAGE_OVER,
};

static struct stream {
	const struct plan *plan;
	const struct recipient *to;
	bool started, finishing;

	/* The pass under way. */
	enum stage stage;
	bool is_flush, is_last, ends_round;
	unsigned int kind, cpu;
	u64 goal; /* the current ring's head when its turn came; 0 before */

	unsigned long next_flush, retry_delay;
	unsigned long round_grace_period;
	bool round_has_records;
	struct pmusamp_tally tallies[PMUSAMP_MAX_EVENTS];
} stream;

static void drain(struct work_struct *work);
static DECLARE_DELAYED_WORK(drain_work, drain);

static void schedule_drain(struct irq_work *work)
{
	if (READ_ONCE(stream.started))
		mod_delayed_work(system_highpri_wq, &drain_work, 0);
}

static DEFINE_IRQ_WORK(wake_work, schedule_drain);

void stream_wake(void)
{
	irq_work_queue(&wake_work);
}

/* The size of the whole records, out of @size bytes of them, that fit in a message. */
static size_t fit_records(const void *records, size_t size)
{
	size_t fitted = 0, next;

	if (size <= MESSAGE_MAX_RECORDS)
		return size;
	for (;;) {
		next = fitted + ((const struct perf_event_header *)(records + fitted))->size;
		if (next > MESSAGE_MAX_RECORDS)
			return fitted;
		fitted = next;
	}
}

static int send_run(const void *records, size_t size)
{
	int err = 0;

	if (stream.kind == RING_SIDEBAND)
		return message_send_records(stream.to, PMUSAMP_A_SIDEBAND, records, size);
	if (stream.plan->names_symbols)
		err = symbols_send(stream.plan, stream.to, records, size);
	return err ?: message_send_records(stream.to, PMUSAMP_A_RECORDS, records, size);
}

static int send_ring(struct sampler *sampler)
{
	struct ring *ring = &sampler->rings[stream.kind];

	if (!stream.goal)
		stream.goal = ring_head(ring);

	while (ring->tail != stream.goal) {
		const void *records = ring_oldest(ring);
		size_t size = fit_records(records, stream.goal - ring->tail);
		int err = send_run(records, size);

		if (err)
			return err;
		ring_consume(ring, size);
		stream.round_has_records = true;
		stream.retry_delay = 0;
		cond_resched();
	}
	stream.goal = 0;
	return 0;
}

struct lost_record {
	struct perf_event_header header;
	u64 event_id, lost;
	struct record_trailer trailer;
};

static int send_losses(struct sampler *sampler)
{
	struct lost_record record = { .header = { PERF_RECORD_LOST, 0, sizeof(record) } };
	unsigned int i;
	int err;

	for (i = 0; i < stream.plan->nr_events; i++) {
		record.lost = READ_ONCE(sampler->tallies[i].lost) - sampler->lost_reported[i];
		if (!record.lost)
			continue;

		record.event_id = i + 1;
		record.trailer.event_id = record.event_id;
		record.trailer.cpu = sampler->cpu;
		record.trailer.time = record_time(stream.plan, ktime_get_mono_fast_ns());
		err = message_send_records(stream.to, PMUSAMP_A_RECORDS, &record, sizeof(record));
		if (err)
			return err;
		sampler->lost_reported[i] += record.lost;
	}
	return 0;
}

/* @only is NULL for the sum of all. */
static int send_counts(struct sampler *only)
{
	struct pmusamp_health health = {};
	bool is_first = true;
	unsigned int cpu;

	memset(stream.tallies, 0, stream.plan->nr_events * sizeof(stream.tallies[0]));
	for_each_possible_cpu(cpu) {
		struct sampler *sampler = sampler_of(cpu);

		if (!sampler)
			continue;
		if (!only || sampler == only) {
			sampler_add_counts(sampler, stream.tallies, &health);
			/* Which CPU missed a mapping is unknown. */
			if (is_first)
				health.sideband_lost += mappings_missed();
		}
		is_first = false;
	}
	return message_send_stats(stream.to, only ? only->cpu : MESSAGE_ALL_CPUS, stream.tallies,
				  stream.plan->nr_events, &health);
}

/* Calls @send for each sampler, from the one for which it last failed. */
static int send_per_cpu(int (*send)(struct sampler *))
{
	for (; stream.cpu < nr_cpu_ids; stream.cpu++) {
		struct sampler *sampler = cpu_possible(stream.cpu) ? sampler_of(stream.cpu) : NULL;
		int err = sampler ? send(sampler) : 0;

		if (err)
			return err;
	}
	stream.cpu = 0;
	return 0;
}

/* Side-band rings come first, so that a file cut short has the mappings of its samples. */
static int send_rings(void)
{
	for (; stream.kind < RING_KINDS; stream.kind++) {
		int err = send_per_cpu(send_ring);

		if (err)
			return err;
	}
	stream.kind = 0;
	return 0;
}

/*
 * Each writer reads the clock and commits within one RCU read-side section. So a pass that
 * begins a grace period after this finds every record older than those sent so far.
 */
static int send_round(void)
{
	struct perf_event_header record = { .type = PERF_RECORD_FINISHED_ROUND,
					    .size = sizeof(record) };
	int err;

	if (!stream.ends_round || !stream.round_has_records)
		return 0;

	err = message_send_records(stream.to, PMUSAMP_A_RECORDS, &record, sizeof(record));
	if (err)
		return err;
	stream.round_has_records = false;
	stream.round_grace_period = start_poll_synchronize_rcu();
	return 0;
}

static void begin_pass(void)
{
	/* Pairs with stream_finish(): the last pass sees the last records. */
	stream.is_last = smp_load_acquire(&stream.finishing);
	stream.is_flush = stream.is_last || time_after_eq(jiffies, stream.next_flush);
	stream.ends_round = stream.is_flush && !stream.is_last &&
			    poll_state_synchronize_rcu(stream.round_grace_period);

	if (stream.is_flush) {
		stream.next_flush = jiffies + FLUSH_JIFFIES;
		if (stream.plan->pmu.precise_batches)
			precise_flush_all();
	}
}

static int run_stage(void)
{
	switch (stream.stage) {
	case STAGE_IDLE:
		begin_pass();
		return 0;
	case STAGE_RINGS:
		return send_rings();
	case STAGE_LOSSES:
		return send_per_cpu(send_losses);
	case STAGE_ROUND:
		return send_round();
	case STAGE_COUNTS:
		return stream.is_last ? send_per_cpu(send_counts) : send_counts(NULL);
	default:
		return message_send_end(stream.to);
	}
}

static enum stage next_stage(void)
{
	enum stage last = stream.is_flush ? STAGE_COUNTS : STAGE_RINGS;

	return stream.stage == last && !stream.is_last ? STAGE_IDLE : stream.stage + 1;
}

static void drain(struct work_struct *work)
{
	bool was_resumed = stream.stage != STAGE_IDLE;
	long delay;

	if (stream.stage == STAGE_OVER)
		return;

	do {
		if (run_stage()) {
			/* Netlink does not tell when a socket has room again. */
			stream.retry_delay = clamp(2 * stream.retry_delay, 1UL, MAX_RETRY_JIFFIES);
			queue_delayed_work(system_highpri_wq, &drain_work, stream.retry_delay);
			return;
		}
		stream.stage = next_stage();
	} while (stream.stage != STAGE_IDLE && stream.stage != STAGE_OVER);

	/* A resumed pass may have used up the wake-up of a ring that it had already left. */
	delay = was_resumed ? 0 : stream.next_flush - jiffies;
	if (stream.stage == STAGE_IDLE)
		queue_delayed_work(system_highpri_wq, &drain_work, max(delay, 0L));
}

void stream_start(const struct plan *plan, const struct recipient *to)
{
	if (stream.started)
		return;

	stream = (struct stream){
		.plan = plan,
		.to = to,
		.next_flush = jiffies + FLUSH_JIFFIES,
		.round_grace_period = get_state_synchronize_rcu(),
	};
	/* Queueing the work orders the above before it. */
	queue_delayed_work(system_highpri_wq, &drain_work, 0);
	WRITE_ONCE(stream.started, true);
}

void stream_finish(void)
{
	if (!stream.started)
		return;

	/* Pairs with begin_pass(). */
	smp_store_release(&stream.finishing, true);
	mod_delayed_work(system_highpri_wq, &drain_work, 0);
}

void stream_cancel(void)
{
	irq_work_sync(&wake_work);
	cancel_delayed_work_sync(&drain_work);
	message_free_pages();
	stream.started = false;
}
