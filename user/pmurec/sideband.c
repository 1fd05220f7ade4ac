// SPDX-License-Identifier: GPL-2.0
/* The recorder's share of the names and mappings by which samples resolve. */
#include "pmurec/sideband.h"

#include <sys/param.h>

#include "pmurec/kernel.h"
#include "pmurec/plan.h"
#include "pmurec/tasks.h"
#include "util/proc.h"

/* Scanning /proc holds up the stream, so it may take only this fraction of the time. */
#define REPAIR_TIME_SHARE 10

static int describe_tasks(struct recording *recording, bool all)
{
	struct description to = { &recording->writer, &recording->build_ids,
				  recording->newest_sideband };

	if (!tasks_visible())
		return 0;
	if (all || !request_has_targets(&recording->request))
		return tasks_describe_all(&to, &recording->request);
	return tasks_describe_targets(&to, &recording->request);
}

int sideband_begin(struct recording *recording)
{
	const struct request *request = &recording->request;
	bool in_kernel = request_samples_kernel(request) ||
			 request->branches & PERF_SAMPLE_BRANCH_KERNEL;
	/* AutoFDO's converters, which read -j any, stop at the record that does this. */
	bool preload_symbols = in_kernel && !(request->branches & PERF_SAMPLE_BRANCH_ANY);
	struct buffer records = {};
	int result;

	if (!kernel_describe(&records, &recording->client.machine,
			     !recording->options->no_build_ids, preload_symbols) &&
	    in_kernel)
		notice("kernel addresses are hidden, so kernel symbols will not resolve. That needs CAP_SYSLOG, and kernel.kptr_restrict below 2.");
	kernel_describe_vdso(&records);
	result = writer_flush(&recording->writer, &records);
	buffer_free(&records);

	/* The module reports all there is to know of a command, from its exec on. */
	if (result || plan_targets_command(recording->options))
		return result;
	if (!tasks_visible())
		notice("/proc is not this pid namespace's, so tasks that already run will not resolve. Mount one, as unshare --mount-proc does.");
	return describe_tasks(recording, false);
}

static int repair(struct recording *recording)
{
	uint64_t before = monotonic_ns();
	uint64_t after;

	/* With inheritance the targets could be anywhere: orphans get a new parent. */
	if (describe_tasks(recording, recording->request.flags & PMUSAMP_START_INHERIT))
		return -1;
	after = monotonic_ns();
	recording->next_repair_ns = after + MAX(NSEC_PER_SEC, (after - before) * REPAIR_TIME_SHARE);
	recording->sideband_repaired = recording->sideband_lost_seen;
	return 0;
}

/*
 * A FORK or an exec that sorts after a description wipes it out. So a repair waits for the counts
 * after those that showed the loss, when all older records have come, and takes the newest's time.
 */
int sideband_repair(struct recording *recording)
{
	uint64_t lost = recording->stream.total.health.sideband_lost;

	if (recording->stream.ended)
		return lost == recording->sideband_repaired ? 0 : repair(recording);
	if (recording->sideband_lost_seen != recording->sideband_repaired &&
	    monotonic_ns() >= recording->next_repair_ns && repair(recording))
		return -1;
	recording->sideband_lost_seen = lost;
	return 0;
}

void sideband_inspect(struct recording *recording)
{
	const struct stream *stream = &recording->stream;

	for (size_t i = 0; i < stream->record_runs; i++) {
		struct iovec run = stream->records[i];

		if (!stream->is_sideband[i])
			continue;
		build_ids_stamp(&recording->build_ids, run, recording->request.clock);
		recording->newest_sideband =
			MAX(recording->newest_sideband,
			    record_time_before((char *)run.iov_base + run.iov_len));
	}
}
