/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_NAMES_H
#define SYNTAX_NAMES_H

#include "syntax/event.h"

/* A name whose type and config are the same on every CPU. The raw ones are TSX's. */
struct builtin_event {
	const char *name;
	uint32_t type;
	uint64_t config;
	const char *description; /* NULL if none of the supported CPUs can count it */
};

/* Ends with a NULL name. */
extern const struct builtin_event builtin_events[];

enum lookup {
	NAME_FOUND,
	NAME_REFUSED, /* the error says why */
	NAME_UNKNOWN,
};

/* Sets the event's type and configs, for these types of core, from a name or a code as r20c4. */
enum lookup event_name_resolve(struct word name, uint32_t cores, struct event *event,
			       struct error *error);

/* The vendor's name NAME.MASK, or NULL if there is none. */
const char *event_name_with_mask(struct word name, struct word mask);

bool event_name_needs_tsx(const char *name);

void event_name_suggest(struct suggestion *suggestion);

/* Says what to do about an unknown name. */
void event_name_explain(struct word name, struct error *error);

/* The name must be shorter than EVENT_NAME_MAX. */
void event_set_name(struct event *event, struct word name);
void event_set_cores(struct event *event, uint32_t cores);
void event_set_raw(struct event *event, uint64_t config);

#endif
