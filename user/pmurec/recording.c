// SPDX-License-Identifier: GPL-2.0
/* One recording's life. */
#include "pmurec/recording.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/targets.h"
#include "pmurec/cgroup.h"
#include "pmurec/kernel.h"
#include "pmurec/metadata.h"
#include "pmurec/plan.h"
#include "pmurec/summary.h"
#include "pmurec/tasks.h"
#include "util/proc.h"
#include "pmurec/vdso.h"
#include "util/signals.h"

/* Scanning /proc holds up the stream, so it may take only this fraction of the time. */
#define REPAIR_TIME_SHARE 10

static int write_failed(const struct recording *recording, struct error *error)
{
	const struct output *output = &recording->output;

	if (errno == EPIPE)
		return fail(error, "cannot write to '%s': %s. Its reader has gone.", output->path,
			    strerror(errno));
	return fail(error, "cannot write to '%s': %s.%s", output->path, strerror(errno),
		    recording->started_ns ? " What was written so far is readable." : "");
}

static bool samples_kernel(const struct request *request)
{
	for (size_t i = 0; i < request->list.count; i++)
		if (request->list.events[i].levels & PMUSAMP_LEVEL_KERNEL)
			return true;
	return request->branches & PERF_SAMPLE_BRANCH_KERNEL;
}

static int find_targets(struct recording *recording, struct error *error)
{
	const struct options *options = recording->options;
	struct request *request = &recording->request;

	if (plan_targets_command(options))
		request->pids.pids[request->pids.count++] = recording->workload.pid;
	if (options->user)
		return targets_of_user(options->uid, &request->pids, error);

	for (size_t i = 0; i < request->list.count; i++)
		if (options->cgroups[i].length &&
		    cgroup_open(options->cgroups[i], &request->cgroups[i], error))
			return -1;
	return 0;
}

/* Gives up a part of a refused request that the user did not insist on, if there is one. */
static bool relax_request(struct recording *recording, int refusal, struct event *culprit)
{
	if (refusal == -ESRCH && recording->options->user)
		return targets_drop_missing(&recording->request.pids);
	return culprit && plan_drop_optional_precision(&recording->request, culprit);
}

static int start_module(void *context, struct error *error)
{
	struct recording *recording = context;
	struct request *request = &recording->request;
	struct event *culprit;
	int result;

	do {
		result = client_start(&recording->client, request, &culprit, error);
	} while (relax_request(recording, result, culprit));
	return result;
}

static int claim_pmu(struct recording *recording, struct error *error)
{
	return watchdog_claim(&recording->watchdog, request_uses_pmu(&recording->request),
			      start_module, recording, error);
}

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

static int write_prologue(struct recording *recording)
{
	bool in_kernel = samples_kernel(&recording->request);
	/* AutoFDO's converters, which read -j any, stop at the record that does this. */
	bool preload_symbols = in_kernel && !(recording->request.branches & PERF_SAMPLE_BRANCH_ANY);
	struct buffer records = {};
	int result;

	if (metadata_begin(recording))
		return -1;

	if (!kernel_describe(&records, &recording->client.machine,
			     !recording->options->no_build_ids, preload_symbols) &&
	    in_kernel)
		notice("kernel addresses are hidden, so kernel symbols will not resolve. That needs CAP_SYSLOG, and kernel.kptr_restrict below 2.");
	vdso_describe(&records);
	result = writer_flush(&recording->writer, &records);
	buffer_free(&records);

	/* The module reports all there is to know of a command, from its exec on. */
	if (result || plan_targets_command(recording->options))
		return result;
	if (!tasks_visible())
		notice("/proc is not this pid namespace's, so tasks that already run will not resolve. Mount one, as unshare --mount-proc does.");
	return describe_tasks(recording, false);
}

uint64_t recording_sampled_ns(const struct recording *recording)
{
	uint64_t end = recording->stopped_ns ?: monotonic_ns();

	return schedule_sampled_ns(&recording->options->schedule, end - recording->started_ns);
}

static int set_sampling(struct recording *recording, bool on, struct error *error)
{
	recording->sampling = on;
	return client_send(&recording->client, on ? PMUSAMP_CMD_ENABLE : PMUSAMP_CMD_DISABLE,
			   error);
}

/* Also says how long poll() may wait before the next call. */
static int follow_schedule(struct recording *recording, int *timeout, struct error *error)
{
	const struct schedule *schedule = &recording->options->schedule;
	bool on;

	*timeout = -1;
	if (!schedule->count || recording->stopped_ns)
		return 0;
	on = schedule_is_on(schedule, monotonic_ns() - recording->started_ns, timeout);
	return on == recording->sampling ? 0 : set_sampling(recording, on, error);
}

static int start(struct recording *recording, struct error *error)
{
	const struct options *options = recording->options;
	struct client *client = &recording->client;
	int timeout;

	if (options->command &&
	    workload_fork(&recording->workload, options->command, recording->output.is_stdout,
			  client_fd(client), error))
		return -1;
	recording->wakeup_fd = signals_catch(error);
	if (recording->wakeup_fd < 0 || find_targets(recording, error) ||
	    claim_pmu(recording, error))
		return -1;

	/* After START, so that nothing happens unseen between the scan and the module's hooks. */
	if (write_prologue(recording))
		return write_failed(recording, error);
	if (signals_ending())
		return fail(error, "interrupted before the recording began.");

	client_set_buffer(client, options->socket_buffer);
	stream_init(&recording->stream, client_fd(client));
	if (set_sampling(recording, schedule_is_on(&options->schedule, 0, &timeout), error))
		return -1;
	recording->started_ns = monotonic_ns();
	recording->live_line = !options->command && !options->quiet && isatty(STDERR_FILENO);

	if (options->command && workload_release(&recording->workload, error))
		return -1;
	/* -D counts from when the command runs, however long its exec took. */
	if (options->schedule.count)
		recording->started_ns = monotonic_ns();
	return output_commit(&recording->output, error);
}

static int stop(struct recording *recording, struct error *error)
{
	if (recording->stopped_ns)
		return 0;
	recording->stopped_ns = monotonic_ns();
	return client_send(&recording->client, PMUSAMP_CMD_STOP, error);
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
static int repair_sideband(struct recording *recording)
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

static void read_sideband(struct recording *recording)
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

/* The chores that are due a few times a second. */
static int on_new_counts(struct recording *recording, struct error *error)
{
	if (repair_sideband(recording))
		return write_failed(recording, error);
	if (recording->stopped_ns)
		return 0;
	if (recording->live_line)
		summary_show_live(recording);
	if (!recording->options->command && request_has_targets(&recording->request) &&
	    !targets_remain(&recording->request))
		return stop(recording, error);
	return 0;
}

static int on_signal(struct recording *recording, struct error *error)
{
	eventfd_t count;

	eventfd_read(recording->wakeup_fd, &count);
	if (signals_ending() || workload_has_exited(&recording->workload))
		return stop(recording, error);
	return 0;
}

static int limit_size(struct recording *recording, struct error *error)
{
	uint64_t limit = recording->options->max_size;

	if (!limit || recording->writer.size < limit || recording->stopped_ns)
		return 0;
	recording->reached_max_size = true;
	return stop(recording, error);
}

static int copy_stream(struct recording *recording, struct error *error)
{
	struct stream *stream = &recording->stream;
	struct pollfd sources[] = {
		{ .fd = recording->wakeup_fd, .events = POLLIN },
		{ .fd = stream->fd, .events = POLLIN },
	};

	while (!stream->ended) {
		int timeout;

		if (follow_schedule(recording, &timeout, error))
			return -1;
		if (poll(sources, ARRAY_SIZE(sources), timeout) <= 0)
			continue;
		if (sources[0].revents && on_signal(recording, error))
			return -1;
		if (stream_receive(stream, error))
			return -1;
		read_sideband(recording);
		if (writer_append(&recording->writer, stream->records, stream->record_runs))
			return write_failed(recording, error);
		if (limit_size(recording, error))
			return -1;
		if (stream->total_changed && on_new_counts(recording, error))
			return -1;
	}
	if (!recording->stopped_ns)
		recording->stopped_ns = monotonic_ns();
	return 0;
}

static int record_to_output(struct recording *recording, struct error *error)
{
	int result = start(recording, error) ?: copy_stream(recording, error);

	/* In this order: closing the socket frees the PMU, which the watchdog needs. */
	client_close(&recording->client);
	watchdog_release(&recording->watchdog);

	if (recording->live_line)
		summary_hide_live();
	if (!result && metadata_finish(recording))
		return write_failed(recording, error);
	if (!result && !recording->options->no_cache)
		keepsakes_store(&recording->build_ids.keepsakes);
	return result;
}

int recording_run(struct recording *recording, struct error *error)
{
	struct client *client = &recording->client;
	int result;

	if (client_open(client, error) ||
	    plan_fit(recording->options, &client->machine, &recording->request, error)) {
		client_close(client);
		return -1;
	}

	recording->build_ids.enabled = !recording->options->no_build_ids;
	result = output_open(&recording->output, recording->options->output, error) ?:
			 record_to_output(recording, error);
	client_close(client);
	writer_free(&recording->writer);
	build_ids_free(&recording->build_ids);
	if (output_close(&recording->output) && !result)
		return write_failed(recording, error);
	return result;
}
