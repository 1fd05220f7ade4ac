/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_KEEPSAKES_H
#define PMUREC_KEEPSAKES_H

#include <sys/types.h>

#include "perfdata/records.h"

/*
 * A program or library that a reader will not find by its name: a container's, or a deleted one.
 * It is held open, and at the end copied to perf's build-id cache if a process that has it ran.
 */
struct keepsake {
	struct keepsake *next;
	int fd;
	bool wanted;
	struct build_id id;
	char name[];
};

/* All zeros is none. */
struct keepsakes {
	struct keepsake *first;
	size_t count;
	struct buffer watches;
};

/* Takes the descriptor over, unless it returns NULL. */
struct keepsake *keepsakes_add(struct keepsakes *keepsakes, int fd, const char *name,
			       const struct build_id *id);

/* The keepsake is wanted if that process runs from now on. */
void keepsakes_watch(struct keepsakes *keepsakes, struct keepsake *keepsake, pid_t pid);

/* Says what it copied, and what it could not. */
void keepsakes_store(struct keepsakes *keepsakes);

void keepsakes_free(struct keepsakes *keepsakes);

#endif
