/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_FORMAT_H
#define PERFDATA_FORMAT_H

#include <linux/perf_event.h>

#include "util/base.h"

/* The layout of perf.data, and of what pmusamp adds to it: see docs/file-format.md. */

#define PERFDATA_MAGIC 0x32454c4946524550ULL /* "PERFILE2" */

/* Not the build host's sizeof: perf 6.1 refuses a larger one. */
#define PERFDATA_ATTR_SIZE 128

#define PERFDATA_FEATURE_BITS 256
#define BUILD_ID_MAX	      20

struct perfdata_section {
	uint64_t offset;
	uint64_t size;
};

/* A pipe's header ends after size. */
struct perfdata_header {
	uint64_t magic;
	uint64_t size;
	uint64_t attr_size;
	struct perfdata_section attrs;
	struct perfdata_section data;
	struct perfdata_section event_types;
	uint64_t features[PERFDATA_FEATURE_BITS / 64];
};

/* Records that perf's tools write, beside the kernel's PERF_RECORD_*. */
enum perfdata_record {
	PERFDATA_RECORD_ATTR = 64,
	PERFDATA_RECORD_TRACING_DATA = 66,
	PERFDATA_RECORD_BUILD_ID = 67,
	PERFDATA_RECORD_FINISHED_ROUND = 68,
	PERFDATA_RECORD_AUXTRACE = 71,
	PERFDATA_RECORD_EVENT_UPDATE = 78,
	PERFDATA_RECORD_FEATURE = 80,
	PERFDATA_RECORD_COMPRESSED = 81,
	PERFDATA_RECORD_COMPRESSED2 = 83,
};

/* Kinds of EVENT_UPDATE. perf passes over those that it doesn't know. */
#define PERFDATA_UPDATE_NAME	2
#define PERFDATA_UPDATE_PMUSAMP PMUSAMP_SECTION_MAGIC
#define PERFDATA_UPDATE_VDSO	0x004f534456554d50ULL /* "PMUVDSO" */

enum perfdata_feature {
	PERFDATA_BUILD_ID = 2,
	PERFDATA_HOSTNAME = 3,
	PERFDATA_OSRELEASE = 4,
	PERFDATA_ARCH = 6,
	PERFDATA_NRCPUS = 7,
	PERFDATA_CMDLINE = 11,
	PERFDATA_EVENT_DESC = 12,
	PERFDATA_BRANCH_STACK = 15,
	PERFDATA_GROUP_DESC = 17,
	PERFDATA_COMPRESSED = 27,
	PERFDATA_CLOCK_DATA = 29,
};

struct perfdata_event {
	struct perf_event_attr attr;
	uint64_t id;
	const char *name;
	unsigned int group; /* 0, or a number that it shares with its neighbours in braces */
};

/*
 * The PMUSAMP section: a header, its events, and for each CPU a section_cpu followed by a
 * section_tally for each event. Recordings hold these structures, so fields are only ever
 * added at their ends, and a reader steps by the sizes in the header.
 */
#define PMUSAMP_SECTION_MAGIC	0x00504d4153554d50ULL /* "PMUSAMP" */
#define PMUSAMP_SECTION_VERSION 1

struct section_header {
	uint64_t magic;
	uint32_t version;
	uint32_t header_size;
	uint32_t event_size;
	uint32_t cpu_size;
	uint32_t tally_size;
	uint32_t event_count;
	uint32_t cpu_count;
	uint32_t machine_features;
	uint64_t duration_ns;
};

struct section_event {
	uint64_t id;
	uint32_t contexts_named;
	uint32_t contexts_measurable;
};

struct section_cpu {
	uint64_t cpu;
	uint64_t sideband_lost;
	uint64_t throttles;
	uint64_t throttled_ns;
	uint64_t precise_pauses;
	uint64_t silent_overflows;
};

struct section_tally {
	uint64_t overflows;
	uint64_t filtered;
	uint64_t lost;
	uint64_t task;
	uint64_t softirq;
	uint64_t hardirq;
	uint64_t unknown;
};

#endif
