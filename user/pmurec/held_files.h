/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_HELD_FILES_H
#define PMUREC_HELD_FILES_H

#include <sys/types.h>

#include "perfdata/records.h"

/*
 * A program or library that a reader will not find by its name: a container's, or a deleted one.
 * It is held open, and at the end copied to perf's build-id cache if a process that has it ran.
 */
struct held_file {
	struct held_file *next;
	int fd;
	bool wanted;
	struct build_id id;
	char name[];
};

/* All zeros is none. */
struct held_files {
	struct held_file *first;
	size_t count;
	struct buffer watches;
};

/* Takes the descriptor over, unless it returns NULL. */
struct held_file *held_files_add(struct held_files *held_files, int fd, const char *name,
				 const struct build_id *id);

/* The file is wanted if that process runs from now on. */
void held_files_watch(struct held_files *held_files, struct held_file *held, pid_t pid);

/* Says what it copied, and what it could not. */
void held_files_store(struct held_files *held_files);

void held_files_free(struct held_files *held_files);

#endif
