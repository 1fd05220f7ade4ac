// SPDX-License-Identifier: GPL-2.0
#include <linux/mman.h>

#include "branch.h"
#include "record.h"
#include "sideband.h"
#include "stream.h"

struct record_parts {
	u32 type;
	u16 misc;
	struct record_ids ids;
	void *body;
	size_t body_size;
	u64 *time;	  /* where the body repeats the time, if it does */
	const char *name; /* follows the body, if any */
	size_t name_len;
};

static void emit(struct sampler *sampler, const struct record_parts *parts)
{
	struct ring *ring = &sampler->rings[RING_SIDEBAND];
	size_t name_size = parts->name ? ALIGN(parts->name_len + 1, sizeof(u64)) : 0;
	size_t size = sizeof(struct perf_event_header) + parts->body_size + name_size +
		      sizeof(struct record_trailer);
	struct perf_event_header *header;
	unsigned long flags;
	void *out;
	u64 now;

	local_irq_save(flags);
	if (!ring_has_room(ring, size)) {
		sampler->health.sideband_lost++;
		goto out;
	}

	now = record_time(sampler->plan, ktime_get_mono_fast_ns());
	if (parts->time)
		*parts->time = now;

	header = ring_next(ring);
	*header = (struct perf_event_header){ parts->type, parts->misc, size };
	out = memcpy(header + 1, parts->body, parts->body_size) + parts->body_size;
	if (parts->name) {
		*(u64 *)(out + name_size - sizeof(u64)) = 0;
		out = memcpy(out, parts->name, parts->name_len) + name_size;
	}
	*(struct record_trailer *)out = (struct record_trailer){ parts->ids, now, sampler->cpu,
								 RECORD_FIRST_EVENT };

	if (ring_commit(ring, size))
		stream_wake();
out:
	local_irq_restore(flags);

	/* What our hook had the kernel do is not the sampled code's doing. */
	if (sampler->plan->pmu.branch_levels & PMUSAMP_LEVEL_KERNEL)
		branch_cut(sampler);
}

/*
 * Finds the sampler and @task's ids. There is nothing to say of a task that the recorder cannot
 * see, or on a CPU so new that it has run only kernel threads.
 */
static struct sampler *prepare(struct task_struct *task, struct record_parts *parts)
{
	struct sampler *sampler = this_sampler();

	if (!sampler)
		return NULL;
	parts->ids = record_ids_of(sampler->plan, task);
	return parts->ids.tid ? sampler : NULL;
}

void sideband_task(u32 type, struct task_struct *task, struct task_struct *parent)
{
	struct {
		u32 pid, parent_pid, tid, parent_tid;
		u64 time;
	} body;
	struct record_parts parts = {
		.type = type, .body = &body, .body_size = sizeof(body), .time = &body.time
	};
	struct sampler *sampler = prepare(task, &parts);
	struct record_ids parent_ids;

	if (!sampler)
		return;

	parent_ids = record_ids_of(sampler->plan, parent);
	body.pid = parts.ids.pid;
	body.tid = parts.ids.tid;
	body.parent_pid = parent_ids.pid;
	body.parent_tid = parent_ids.tid;
	emit(sampler, &parts);
}

void sideband_comm(struct task_struct *task, const char *comm, bool is_exec)
{
	struct record_parts parts = {
		.type = PERF_RECORD_COMM,
		.misc = is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0,
		.body = &parts.ids,
		.body_size = sizeof(parts.ids),
		.name = comm,
		.name_len = strnlen(comm, TASK_COMM_LEN - 1),
	};
	struct sampler *sampler = prepare(task, &parts);

	if (sampler)
		emit(sampler, &parts);
}

void sideband_user_mapping(const struct sideband_mapping *mapping, const char *name)
{
	struct {
		struct record_ids ids;
		struct sideband_mapping mapping;
	} body = { .mapping = *mapping };
	struct record_parts parts = {
		.type = PERF_RECORD_MMAP2,
		.misc = PERF_RECORD_MISC_USER |
			(mapping->protection & PROT_EXEC ? 0 : PERF_RECORD_MISC_MMAP_DATA),
		.body = &body,
		.body_size = sizeof(body),
		.name = name,
		.name_len = strlen(name),
	};
	struct sampler *sampler = prepare(current, &parts);

	body.ids = parts.ids;
	if (sampler)
		emit(sampler, &parts);
}

void sideband_kernel_mapping(u64 start, u64 size, const char *name)
{
	struct {
		struct record_ids ids;
		u64 start, size, offset;
	} body = { { U32_MAX, 0 }, start, size, 0 };
	struct record_parts parts = {
		.type = PERF_RECORD_MMAP,
		.misc = PERF_RECORD_MISC_KERNEL,
		.body = &body,
		.body_size = sizeof(body),
		.name = name,
		.name_len = strlen(name),
	};
	struct sampler *sampler = this_sampler();

	if (sampler)
		emit(sampler, &parts);
}

void sideband_throttle(u32 type)
{
	struct {
		u64 time, event_id, stream_id;
	} body = { .event_id = RECORD_FIRST_EVENT, .stream_id = RECORD_FIRST_EVENT };
	struct sampler *sampler = this_sampler();
	struct record_parts parts = {
		.type = type,
		.ids = record_ids_of(sampler->plan, current),
		.body = &body,
		.body_size = sizeof(body),
		.time = &body.time,
	};

	emit(sampler, &parts);
}
