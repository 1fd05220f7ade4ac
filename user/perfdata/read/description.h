/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_READ_DESCRIPTION_H
#define PERFDATA_READ_DESCRIPTION_H

#include <glib.h>

#include "perfdata/read/cursor.h"
#include "perfdata/records.h"

#define DESCRIPTION_MAX_EVENTS 4096

struct recorded_event {
	struct perf_event_attr attr;
	unsigned int index;
	const char *name; /* printable */

	/* From pmurec's section. contexts_measurable is 0 in a file without contexts. */
	uint32_t contexts_named;
	uint32_t contexts_measurable;

	/* A file may tell of one loss in all three ways. */
	uint64_t lost_by_tally;
	uint64_t lost_by_ring;
	uint64_t lost_by_summary;
};

/* What a recording says of itself. In a stream it fills as the records arrive. */
struct description {
	GPtrArray *events;
	GHashTable *events_by_id;
	GHashTable *build_ids; /* by path */
	GStringChunk *strings;

	/* Printable, or NULL. */
	const char *hostname;
	const char *release;
	const char *command;

	bool by_pmurec;
	bool too_new;	      /* by a pmurec whose files we would misread */
	uint64_t duration_ns; /* 0 unless pmurec finished the file */
	uint64_t throttles;
	uint64_t sideband_lost;
};

void description_init(struct description *description);
void description_free(struct description *description);

/* These return false for damaged input. */
bool description_add_event(struct description *description, struct cursor attr, struct cursor ids);
bool description_add_section(struct description *description, struct cursor body);
bool description_add_feature(struct description *description, uint64_t feature, struct cursor body);
bool description_add_build_id(struct description *description, uint16_t misc, struct cursor body);

bool description_wants_feature(uint64_t feature);
void description_name_event(struct description *description, uint64_t id, const char *name);

static inline struct recorded_event *description_event(const struct description *description,
						       size_t index)
{
	return description->events->pdata[index];
}

/* Returns NULL for an unknown id. */
struct recorded_event *description_find_event(const struct description *description, uint64_t id);

static inline uint64_t event_lost(const struct recorded_event *event)
{
	return MAX(event->lost_by_tally, MAX(event->lost_by_ring, event->lost_by_summary));
}

/* Returns the one copy of the text in strings, with whatever a terminal might obey escaped. */
const char *intern_printable(GStringChunk *strings, const char *text);

#endif
