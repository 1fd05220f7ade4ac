/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_RECORDING_H
#define PMUREC_RECORDING_H

#include "client/client.h"
#include "client/stream.h"
#include "client/watchdog.h"
#include "perfdata/writer.h"
#include "pmurec/build_ids.h"
#include "pmurec/options.h"
#include "pmurec/output.h"
#include "util/workload.h"

struct recording {
	const struct options *options;
	struct request request;

	struct client client;
	struct watchdog watchdog;
	struct workload workload;
	struct output output;
	struct writer writer;
	struct build_ids build_ids;
	int wakeup_fd;

	uint64_t started_ns;
	uint64_t stopped_ns; /* 0 until the end */
	bool sampling;
	bool reached_max_size;
	bool live_line;

	/* Describing tasks again from /proc, after side-band records were lost. */
	uint64_t sideband_lost_seen;
	uint64_t sideband_repaired;
	uint64_t newest_sideband;
	uint64_t next_repair_ns;

	struct stream stream;
};

/* Records from start to finish. options and request are set, and the rest is all zeros. */
int recording_run(struct recording *recording, struct error *error);

/* How long sampling has been on. */
uint64_t recording_sampled_ns(const struct recording *recording);

#endif
