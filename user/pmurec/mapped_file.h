/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_MAPPED_FILE_H
#define PMUREC_MAPPED_FILE_H

#include <sys/stat.h>

#include "perfdata/records.h"

/* The file behind a mapping. Its name may lead elsewhere, or nowhere, by the time we look. */
struct mapped_file {
	int fd;
	struct stat status;
	bool reachable; /* by its name, from here */
};

/* Opens the inode that the mapping names, and never another. */
bool mapped_file_open(const struct mapping *mapping, struct mapped_file *file);

/* Whether the process still has that file in that place. */
bool mapped_file_is_in_use(const struct mapping *mapping, const struct stat *file);

/* The size is 0 unless it is an ELF file with a build id. */
struct build_id mapped_file_build_id(int fd);

#endif
