/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_TARGETS_H
#define CLIENT_TARGETS_H

#include <sys/types.h>

#include "client/request.h"

/* Names a target that is not running, if there is one. */
void targets_explain_missing(const struct request *request, struct error *error);

/* Drops targets that have gone from the request's lists, and returns whether any is left. */
bool targets_remain(struct request *request);

/* Lists the processes whose real user is uid. Fails if there is none. */
int targets_of_user(uid_t uid, struct pid_list *list, struct error *error);

/* Returns whether it dropped some of the processes, and kept others. */
bool targets_drop_missing(struct pid_list *list);

#endif
