/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_NAMES_H
#define SYNTAX_NAMES_H

#include "syntax/event.h"

/* Sets the event's type and config from a name such as cycles, tx-abort or r20c4. */
bool event_name_resolve(struct word name, struct event *event);

void event_name_suggest(struct suggestion *suggestion);

/* Says why the name did not resolve. */
void event_name_explain(struct word name, struct error *error);

/* Makes the event a raw one. */
void event_set_raw(struct event *event, uint64_t config);

#endif
