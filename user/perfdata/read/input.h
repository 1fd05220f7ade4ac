/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_READ_INPUT_H
#define PERFDATA_READ_INPUT_H

#include <sys/types.h>

#include "perfdata/read/description.h"
#include "util/message.h"

#define SIZE_UNKNOWN UINT64_MAX

/* The bytes of a recording's records, whichever of perf's two containers holds them. */
struct input {
	const char *name;
	int fd;
	FILE *spool;	   /* holds the file format when that came through a pipe */
	uint64_t position; /* in the file */
	uint64_t end;	   /* of the records, or SIZE_UNKNOWN for a stream */

	uint64_t missing_bytes; /* of records that the header promises */
	bool missing_features;
	bool never_finished; /* its writer stored no size */
};

/* Reads all that precedes and follows the records. Close the input even if this fails. */
int input_open(struct input *input, int fd, const char *name, struct description *description,
	       struct error *error);

/* Leaves fd open. */
void input_close(struct input *input);

/* Returns 0 at the end of the records. */
ssize_t input_read(struct input *input, void *bytes, size_t size, struct error *error);

#endif
