/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_MODIFIERS_H
#define SYNTAX_MODIFIERS_H

#include "syntax/event.h"

/* Applies the letters after an event's ':' or closing '/'. */
int parse_modifiers(struct word letters, struct event *event, struct error *error);

#endif
