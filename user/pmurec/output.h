/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_OUTPUT_H
#define PMUREC_OUTPUT_H

#include <limits.h>

#include "util/message.h"

/*
 * Where the recording goes. A file is made under a temporary name, and replaces an earlier
 * one only once the recording is sure to happen.
 */
struct output {
	const char *path;
	int fd;
	bool pipe_format;
	bool is_stdout;
	char temporary[PATH_MAX]; /* empty unless a file awaits output_commit() */
};

/* path is the argument of -o, or NULL. */
int output_open(struct output *output, const char *path, struct error *error);

/* Gives the file its name. An earlier one that isn't empty becomes NAME.old. */
int output_commit(struct output *output, struct error *error);

/* Removes a file that was never committed. Returns -1 with errno set if data was lost. */
int output_close(struct output *output);

#endif
