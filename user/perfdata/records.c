// SPDX-License-Identifier: GPL-2.0
/* The records that come from the recorder rather than from the module. */
#include "perfdata/records.h"

#include <limits.h>
#include <string.h>
#include <sys/mman.h>

#define FIRST_EVENT_ID 1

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

static void put_sample_id(struct buffer *records, size_t start, uint32_t pid, uint32_t tid)
{
	pad_record(records, start);
	put_task(records, pid, tid);
	buffer_put_u64(records, 0); /* time */
	buffer_put_u64(records, 0); /* CPU */
	buffer_put_u64(records, FIRST_EVENT_ID);
}

void record_put_comm(struct buffer *records, uint32_t pid, uint32_t tid, const char *name)
{
	size_t start = begin_record(records);

	put_task(records, pid, tid);
	put_name(records, name);
	put_sample_id(records, start, pid, tid);
	end_record(records, start, PERF_RECORD_COMM, 0);
}

void record_put_mapping(struct buffer *records, const struct mapping *mapping)
{
	bool kernel = mapping->pid == KERNEL_PID;
	uint16_t misc = kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
	uint32_t tid = kernel ? 0 : mapping->pid;
	size_t start = begin_record(records);

	put_task(records, mapping->pid, tid);
	buffer_put_u64(records, mapping->start);
	buffer_put_u64(records, mapping->length);
	buffer_put_u64(records, mapping->offset);
	if (mapping->build_id.size) {
		misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
		buffer_put(records, &mapping->build_id, sizeof(mapping->build_id));
	} else {
		buffer_put_u32(records, mapping->major);
		buffer_put_u32(records, mapping->minor);
		buffer_put_u64(records, mapping->inode);
		buffer_put_u64(records, 0); /* the inode's generation */
	}
	buffer_put_u32(records, mapping->protection);
	buffer_put_u32(records, mapping->flags);
	put_name(records, mapping->name);
	put_sample_id(records, start, mapping->pid, tid);

	if (!(mapping->protection & PROT_EXEC))
		misc |= PERF_RECORD_MISC_MMAP_DATA;
	end_record(records, start, PERF_RECORD_MMAP2, misc);
}

void record_put_text_poke(struct buffer *records, uint64_t address)
{
	static const uint16_t old_and_new_sizes[] = { 1, 1 };
	size_t start = begin_record(records);

	buffer_put_u64(records, address);
	buffer_put(records, old_and_new_sizes, sizeof(old_and_new_sizes));
	buffer_put_zeros(records, 2);
	put_sample_id(records, start, 0, 0);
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
