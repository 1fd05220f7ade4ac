/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_PROC_H
#define UTIL_PROC_H

#include <dirent.h>

#include "util/buffer.h"

#define PROC_PATH_MAX 64

/* Whether /proc shows our own pid namespace. If not, it says nothing about our targets. */
bool tasks_visible(void);

/* The next id in /proc or in a /proc/PID/task; 0 after the last. */
uint32_t next_task(DIR *directory);

/* Returns the text of /proc/TID/NAME, which the buffer holds, or NULL. */
char *read_task_file(struct buffer *text, uint32_t tid, const char *name);

/* The number behind a label of the file "status", such as "\nTgid:"; 0 if there is none. */
uint64_t status_field(const char *status, const char *label);

#endif
