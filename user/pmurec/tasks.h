/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_TASKS_H
#define PMUREC_TASKS_H

#include "client/request.h"
#include "perfdata/writer.h"
#include "pmurec/build_ids.h"
#include "util/proc.h"

struct description {
	struct writer *writer;
	struct build_ids *build_ids;
	uint64_t time; /* from which it holds; 0 for the start */
};

/*
 * Each writes the names and mappings of running tasks, and fails only if the writer does. For the
 * second, the request must have targets.
 */
int tasks_describe_all(const struct description *to, const struct request *request);
int tasks_describe_targets(const struct description *to, const struct request *request);

/* Lists the processes whose real user is uid. Fails if there is none. */
int tasks_of_user(uid_t uid, struct pid_list *list, struct error *error);

/* Returns whether it dropped some of the processes, and kept others. */
bool tasks_drop_missing(struct pid_list *list);

#endif
