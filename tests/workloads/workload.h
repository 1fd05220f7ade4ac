/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WORKLOADS_WORKLOAD_H
#define WORKLOADS_WORKLOAD_H

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "spin.h"

static inline unsigned long parse_count(const char *text)
{
	unsigned long count;
	char *end;

	errno = 0;
	count = strtoul(text, &end, 10);
	if (!isdigit((unsigned char)*text) || *end || errno || !count)
		errx(2, "'%s' is not a positive number", text);
	return count;
}

/* The argument of a workload that takes just one. */
static inline unsigned long only_count(int argc, char **argv, const char *name)
{
	if (argc != 2)
		errx(2, "usage: %s %s", program_invocation_short_name, name);
	return parse_count(argv[1]);
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument)
{
	pthread_t thread;

	errno = pthread_create(&thread, NULL, body, argument);
	if (errno)
		err(1, "pthread_create");
	return thread;
}

static inline void name_thread(const char *name)
{
	if (prctl(PR_SET_NAME, name))
		err(1, "prctl");
}

#endif
