// SPDX-License-Identifier: GPL-2.0
/* The records that come from the recorder rather than from the module. */
#include "perfdata/records.h"

#include <limits.h>
#include <string.h>
#include <sys/mman.h>

struct mmap2_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, length, offset;
	union {
		struct {
			uint32_t major, minor;
			uint64_t inode, generation;
		};
		struct build_id build_id;
	};
	uint32_t protection, flags;
	char name[];
};

struct sample_id {
	uint32_t pid, tid;
	uint64_t time, cpu, id;
};

static size_t begin_record(struct buffer *records)
{
	buffer_put_zeros(records, sizeof(struct perf_event_header));
	return records->size - sizeof(struct perf_event_header);
}

static void pad_record(struct buffer *records, size_t start)
{
	buffer_put_zeros(records, (start - records->size) % sizeof(uint64_t));
}

static void end_record(struct buffer *records, size_t start, uint32_t type, uint16_t misc)
{
	struct perf_event_header header = { .type = type, .misc = misc };

	pad_record(records, start);
	header.size = records->size - start;
	memcpy(records->data + start, &header, sizeof(header));
}

static void put_task(struct buffer *records, uint32_t pid, uint32_t tid)
{
	buffer_put_u32(records, pid);
	buffer_put_u32(records, tid);
}

static void put_name(struct buffer *records, const char *name)
{
	buffer_put(records, name, strnlen(name, PATH_MAX - 1));
	buffer_put_zeros(records, 1);
}

static void put_sample_id(struct buffer *records, size_t start, uint32_t pid, uint32_t tid,
			  uint64_t time)
{
	struct sample_id trailer = { .pid = pid, .tid = tid, .time = time, .id = FIRST_EVENT_ID };

	pad_record(records, start);
	buffer_put(records, &trailer, sizeof(trailer));
}

void record_put_comm(struct buffer *records, uint32_t pid, uint32_t tid, const char *name,
		     uint64_t time)
{
	size_t start = begin_record(records);

	put_task(records, pid, tid);
	put_name(records, name);
	put_sample_id(records, start, pid, tid, time);
	end_record(records, start, PERF_RECORD_COMM, 0);
}

void record_put_mapping(struct buffer *records, const struct mapping *mapping)
{
	bool kernel = mapping->pid == KERNEL_PID;
	struct mmap2_record record = {
		.pid = mapping->pid,
		.tid = kernel ? 0 : mapping->pid,
		.start = mapping->start,
		.length = mapping->length,
		.offset = mapping->offset,
		.major = mapping->major,
		.minor = mapping->minor,
		.inode = mapping->inode,
		.protection = mapping->protection,
		.flags = mapping->flags,
	};
	size_t start = records->size;

	record.header.misc = kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	if (!(mapping->protection & PROT_EXEC))
		record.header.misc |= PERF_RECORD_MISC_MMAP_DATA;
	if (mapping->build_id.size)
		record_set_build_id(&record.header, &mapping->build_id);

	buffer_put(records, &record, sizeof(record));
	put_name(records, mapping->name);
	put_sample_id(records, start, record.pid, record.tid, mapping->time);
	end_record(records, start, PERF_RECORD_MMAP2, record.header.misc);
}

struct mapping record_get_mapping(const struct perf_event_header *header)
{
	const struct mmap2_record *record = (const struct mmap2_record *)header;

	return (struct mapping){
		.pid = record->pid,
		.start = record->start,
		.length = record->length,
		.offset = record->offset,
		.major = record->major,
		.minor = record->minor,
		.inode = record->inode,
		.protection = record->protection,
		.flags = record->flags,
		.name = record->name,
		.time = record_time_before((const char *)header + header->size),
	};
}

void record_set_build_id(struct perf_event_header *header, const struct build_id *id)
{
	header->misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
	((struct mmap2_record *)header)->build_id = *id;
}

uint64_t record_time_before(const void *end)
{
	return ((const struct sample_id *)end)[-1].time;
}

void record_put_text_poke(struct buffer *records, uint64_t address)
{
	static const uint16_t old_and_new_sizes[] = { 1, 1 };
	size_t start = begin_record(records);

	buffer_put_u64(records, address);
	buffer_put(records, old_and_new_sizes, sizeof(old_and_new_sizes));
	buffer_put_zeros(records, 2);
	put_sample_id(records, start, 0, 0, 0);
	end_record(records, start, PERF_RECORD_TEXT_POKE, PERF_RECORD_MISC_KERNEL);
}

void record_put_attr(struct buffer *records, const struct perfdata_event *event)
{
	size_t start = begin_record(records);

	buffer_put(records, &event->attr, PERFDATA_ATTR_SIZE);
	buffer_put_u64(records, event->id);
	end_record(records, start, PERFDATA_RECORD_ATTR, 0);
}

void record_put_feature(struct buffer *records, enum perfdata_feature feature,
			const struct buffer *body)
{
	size_t start = begin_record(records);

	buffer_put_u64(records, feature);
	buffer_put(records, body->data, body->size);
	end_record(records, start, PERFDATA_RECORD_FEATURE, 0);
}

void record_put_update(struct buffer *records, uint64_t kind, uint64_t id, const void *body,
		       size_t size)
{
	size_t start = begin_record(records);

	buffer_put_u64(records, kind);
	buffer_put_u64(records, id);
	buffer_put(records, body, size);
	end_record(records, start, PERFDATA_RECORD_EVENT_UPDATE, 0);
}

size_t whole_records_size(const void *records, size_t size)
{
	struct perf_event_header header;
	size_t whole = 0;

	while (size - whole >= sizeof(header)) {
		memcpy(&header, (const char *)records + whole, sizeof(header));
		if (!header.size || header.size > size - whole)
			break;
		whole += header.size;
	}
	return whole;
}
