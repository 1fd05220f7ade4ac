/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_READ_READER_H
#define PERFDATA_READ_READER_H

#include "perfdata/read/sample.h"
#include "perfdata/read/sideband.h"
#include "util/message.h"

struct visitor {
	void *context;
	/* Returns -1, with the error set, to end the reading. */
	int (*sample)(void *context, const struct sample *sample, struct error *error);
	void (*change)(void *context, const struct change *change);
	/* Comes before each read, which may block. total is SIZE_UNKNOWN for a stream. */
	void (*progress)(void *context, uint64_t done, uint64_t total);
};

/*
 * Visits a whole recording in the order of time: a file or a stream, compressed or not. A
 * truncated one succeeds, with a notice of what is missing. name is for messages.
 */
int perfdata_read(int fd, const char *name, struct description *description,
		  const struct visitor *visitor, struct error *error);

#endif
