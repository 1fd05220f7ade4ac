// SPDX-License-Identifier: GPL-2.0
#include "util/proc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool tasks_visible(void)
{
	char self[16] = "";
	ssize_t length = readlink("/proc/self", self, sizeof(self) - 1);

	return length > 0 && strtol(self, NULL, 10) == getpid();
}

uint32_t next_task(DIR *directory)
{
	const struct dirent *entry;

	while ((entry = readdir(directory)))
		if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9')
			return strtoul(entry->d_name, NULL, 10);
	return 0;
}

char *read_task_file(struct buffer *text, uint32_t tid, const char *name)
{
	char path[PROC_PATH_MAX];

	snprintf(path, sizeof(path), "/proc/%u/%s", tid, name);
	return buffer_read_file(text, AT_FDCWD, path) || !text->size ? NULL : text->data;
}

uint64_t status_field(const char *status, const char *label)
{
	const char *field = strstr(status, label);

	return field ? strtoull(field + strlen(label), NULL, 10) : 0;
}
