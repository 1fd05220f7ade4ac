/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFDATA_FEATURES_H
#define PERFDATA_FEATURES_H

#include "perfdata/format.h"
#include "util/buffer.h"

/* The sections that follow a finished file's records. All zeros is none. */
struct features {
	uint64_t present[PERFDATA_FEATURE_BITS / 64];
	struct buffer bodies[PERFDATA_FEATURE_BITS];
};

/* Returns the feature's body, for the caller to fill. */
struct buffer *features_add(struct features *features, enum perfdata_feature feature);

void features_add_machine(struct features *features);
void features_add_clock(struct features *features, clockid_t clock);
void features_add_command_line(struct features *features, char *const *argv);
void features_add_events(struct features *features, const struct perfdata_event *events,
			 size_t count);

/* Lays out the table and the bodies as they must be at that offset of the file. */
void features_lay_out(const struct features *features, uint64_t offset, struct buffer *out);

void features_free(struct features *features);

#endif
