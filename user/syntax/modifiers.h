/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_MODIFIERS_H
#define SYNTAX_MODIFIERS_H

#include "syntax/event.h"

/* Applies the event's own letters, and those that its group shares. */
int parse_modifiers(struct word own, struct word shared, struct event *event, struct error *error);

/* period=N and freq=N, which both dialects have. */
bool is_rate_term(struct word key);
int parse_rate_term(struct word key, struct word value, struct event *event, struct error *error);

#endif
