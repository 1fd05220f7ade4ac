/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_RECORDS_H
#define PERFDATA_RECORDS_H

#include "perfdata/format.h"
#include "util/buffer.h"

/* Records that are about no event in particular carry this id. */
#define FIRST_EVENT_ID 1

struct build_id {
	uint8_t size; /* 0 if unknown */
	uint8_t reserved[3];
	uint8_t bytes[BUILD_ID_MAX];
};

/* A pid of KERNEL_PID makes it the kernel's or a module's. */
#define KERNEL_PID UINT32_MAX

struct mapping {
	uint32_t pid;
	uint64_t start;
	uint64_t length;
	uint64_t offset;
	struct build_id build_id; /* if known, it replaces the device and inode */
	uint32_t major;
	uint32_t minor;
	uint64_t inode;
	uint32_t protection;
	uint32_t flags;
	const char *name;
	uint64_t time;
};

/*
 * Each appends one record. The kernel's kinds end with the pid, time, CPU and id that
 * sample_id_all demands; a reader applies one whose time is 0 as soon as it meets it.
 */
void record_put_comm(struct buffer *records, uint32_t pid, uint32_t tid, const char *name,
		     uint64_t time);
void record_put_mapping(struct buffer *records, const struct mapping *mapping);
void record_put_text_poke(struct buffer *records, uint64_t address); /* of one zero byte */
void record_put_attr(struct buffer *records, const struct perfdata_event *event);
void record_put_feature(struct buffer *records, enum perfdata_feature feature,
			const struct buffer *body);
void record_put_update(struct buffer *records, uint64_t kind, uint64_t id, const void *body,
		       size_t size);

/* For an MMAP2 record that has a device and an inode. The name points into it. */
struct mapping record_get_mapping(const struct perf_event_header *header);
void record_set_build_id(struct perf_event_header *header, const struct build_id *id);

/* The time of the record, not a sample, that ends there. */
uint64_t record_time_before(const void *end);

/* How many of the bytes are whole records. */
size_t whole_records_size(const void *records, size_t size);

#endif
