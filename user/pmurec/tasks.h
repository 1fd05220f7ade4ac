/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_TASKS_H
#define PMUREC_TASKS_H

#include "client/request.h"
#include "perfdata/writer.h"

/* Whether /proc shows our own pid namespace. If not, it says nothing about our targets. */
bool tasks_visible(void);

/* Each writes the names and mappings of running tasks, and fails only if the writer does. */
int tasks_describe_all(struct writer *writer, const struct request *request);
int tasks_describe_targets(struct writer *writer, const struct request *request);

/* Lists the processes whose real user is uid. Fails if there is none. */
int tasks_of_user(uid_t uid, struct pid_list *list, struct error *error);

/* Returns whether it dropped some of the processes, and kept others. */
bool tasks_drop_missing(struct pid_list *list);

/* Names a target that is not running, if there is one. */
void tasks_explain_missing(const struct request *request, struct error *error);

/* Drops targets that have gone from the request's lists, and returns whether any is left. */
bool tasks_remain(struct request *request);

#endif
