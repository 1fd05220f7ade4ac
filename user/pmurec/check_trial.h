/* SPDX-License-Identifier: GPL-2.0 */
/* A recording of pmurec's own thread, into memory. */
#ifndef PMUREC_CHECK_TRIAL_H
#define PMUREC_CHECK_TRIAL_H

#include "client/client.h"
#include "client/stream.h"
#include "client/watchdog.h"

enum verdict {
	VERDICT_OK,
	VERDICT_MISSING, /* the machine does not offer it */
	VERDICT_FAILED,
	VERDICT_SKIPPED, /* it depends on something that is missing or failed */
	VERDICT_COUNT,
};

struct trial {
	const char *events; /* as for -e, with periods. Only the first one's samples are kept. */
	uint64_t fields;
	uint64_t branches;
	uint64_t registers;
	void (*work)(uint64_t amount);
	uint64_t amount;
};

/* PMUSAMP_SAMPLE_ALWAYS, and behind it the trial's fields. */
struct trial_sample {
	struct perf_event_header header;
	uint64_t id, ip;
	uint32_t pid, tid;
	uint64_t time;
	uint32_t cpu, reserved;
	uint64_t period;
	uint32_t raw_size, context;
	uint64_t fields[];
};

/* What lasts from one trial to the next. It starts as all zeros. */
struct bench {
	struct watchdog watchdog;
	struct buffer samples; /* of the last trial */
	struct counts counts;
};

/* Anything but VERDICT_OK comes with an error. */
enum verdict trial_run(struct bench *bench, const struct trial *trial, struct error *error);

/* The sample after previous, or the first if that is NULL; NULL after the last. */
const struct trial_sample *bench_next(const struct bench *bench,
				      const struct trial_sample *previous);

#define for_each_sample(sample, bench)                                              \
	for (const struct trial_sample *(sample) = bench_next(bench, NULL); sample; \
	     (sample) = bench_next(bench, sample))

void bench_close(struct bench *bench);

#endif
