/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_BUILD_IDS_H
#define PMUREC_BUILD_IDS_H

#include <sys/uio.h>

#include "perfdata/records.h"
#include "pmurec/held_files.h"

/* Finds the build ids of mapped programs and libraries. Start with only enabled set. */
struct build_ids {
	bool enabled;
	void *files; /* a tsearch() tree */
	size_t memory;
	struct held_files held_files;
};

/* Sets the id of a mapping that /proc listed, after that moment by CLOCK_REALTIME. */
void build_ids_identify(struct build_ids *ids, struct mapping *mapping, uint64_t listed_ns);

/* Puts ids into a run of the module's side-band records, whose times are by that clock. */
void build_ids_stamp(struct build_ids *ids, struct iovec records, clockid_t clock);

void build_ids_free(struct build_ids *ids);

#endif
