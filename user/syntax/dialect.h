/* SPDX-License-Identifier: GPL-2.0 */
/* The ways to write one event. list.c takes lists apart for them. */
#ifndef SYNTAX_DIALECT_H
#define SYNTAX_DIALECT_H

#include "syntax/event.h"

/* The event has its name and group, and is otherwise zeros. shared are its group's modifiers. */
typedef int dialect_fn(struct word text, struct word shared, struct event *event,
		       struct error *error);

dialect_fn parse_perf_event;
dialect_fn parse_pfm_event;

#endif
