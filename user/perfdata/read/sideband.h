/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_READ_SIDEBAND_H
#define PERFDATA_READ_SIDEBAND_H

#include "perfdata/read/description.h"

enum change_kind {
	CHANGE_NONE,
	CHANGE_COMM,	       /* pid, tid, name */
	CHANGE_EXEC,	       /* the same */
	CHANGE_FORK,	       /* pid, tid, parent_pid, parent_tid, inherits_mappings */
	CHANGE_EXIT,	       /* the same */
	CHANGE_USER_MAPPING,   /* mapping */
	CHANGE_KERNEL_MAPPING, /* mapping */
	CHANGE_KERNEL_SYMBOL,  /* mapping's start, length and name: "NAME" or "NAME [MODULE]" */
	CHANGE_VDSO,	       /* image */
};

/* Something that alters what later samples mean. Its pointers lead into the record. */
struct change {
	enum change_kind kind;
	uint32_t pid;
	uint32_t tid;
	uint32_t parent_pid;
	uint32_t parent_tid;
	bool inherits_mappings;
	const char *name;
	struct mapping mapping;
	struct cursor image;
};

/*
 * Decodes any record but a sample: into the description, or into a change for the caller.
 * Returns false if it is damaged.
 */
bool sideband_decode(struct description *description, const struct perf_event_header *header,
		     struct cursor body, struct change *change);

#endif
