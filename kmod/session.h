/* SPDX-License-Identifier: GPL-2.0 */
/* A recording's life. There is at most one, and it belongs to a socket. */
#ifndef PMUSAMP_SESSION_H
#define PMUSAMP_SESSION_H

#include "message.h"
#include "plan.h"
#include "target.h"

int session_init(void);
void session_exit(void);

/* On success, the session owns @plan. */
int session_start(struct plan *plan, const struct target_list *list, const struct recipient *owner,
		  struct refusal *refusal);
int session_set_enabled(const struct sock *socket, bool enabled);
int session_stop(const struct sock *socket);
/* Adds to the zeroed @counts. Returns the number of events. */
int session_read(const struct sock *socket, struct pmusamp_count *counts);

#endif
