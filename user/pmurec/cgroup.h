/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_CGROUP_H
#define PMUREC_CGROUP_H

#include "syntax/word.h"

/* Opens a cgroup, named from the root of the version 2 hierarchy as /proc/PID/cgroup does. */
int cgroup_open(struct word name, int *fd, struct error *error);

#endif
