/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_TARGETS_H
#define CLIENT_TARGETS_H

#include "client/request.h"

/* Names a target that is not running, if there is one. */
void targets_explain_missing(const struct request *request, struct error *error);

/* Drops targets that have gone from the request's lists, and returns whether any is left. */
bool targets_remain(struct request *request);

#endif
