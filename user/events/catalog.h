/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EVENTS_CATALOG_H
#define EVENTS_CATALOG_H

#include "events/encoding.h"
#include "util/buffer.h"

/* Where the names of this CPU's events come from, in the order in which they are searched. */
enum event_source {
	SOURCE_PORTABLE,
	SOURCE_TABLE,
	SOURCE_LIBPFM,
	SOURCE_COUNT,
};

/* Loads the source when it is first asked for. One that is absent has no events. */
const struct named_event *catalog_events(enum event_source source, size_t *count);

/* Ignores case, and loads no more sources than it must. Returns NULL for an unknown name. */
const struct named_event *catalog_find(const char *name, size_t length);

/* How to get more names, or NULL if there are no more to get. */
const char *catalog_advice(void);

/* The sources. Each appends its struct named_event, whose strings live for ever. */
void portable_load(struct buffer *events);
void table_load(struct buffer *events);
void libpfm_load(struct buffer *events);

#endif
