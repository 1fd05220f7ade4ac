/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_TASKS_H
#define PMUREC_TASKS_H

#include "client/request.h"
#include "perfdata/writer.h"
#include "pmurec/build_ids.h"

struct description {
	struct writer *writer;
	struct build_ids *build_ids;
	uint64_t time; /* from which it holds; 0 for the start */
};

/* Each writes the names and mappings of running tasks, and fails only if the writer does. */
int tasks_describe_all(const struct description *to, const struct request *request);
int tasks_describe_targets(const struct description *to, const struct request *request);

#endif
