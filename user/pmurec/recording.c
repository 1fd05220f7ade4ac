// SPDX-License-Identifier: GPL-2.0
/* One recording's life. */
#include "pmurec/recording.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "client/targets.h"
#include "pmurec/cgroup.h"
#include "pmurec/metadata.h"
#include "pmurec/plan.h"
#include "pmurec/sideband.h"
#include "pmurec/summary.h"
#include "util/signals.h"

static int write_failed(const struct recording *recording, struct error *error)
{
	const struct output *output = &recording->output;

	if (errno == EPIPE)
		return fail(error, "cannot write to '%s': %s. Its reader has gone.", output->path,
			    strerror(errno));
	return fail(error, "cannot write to '%s': %s.%s", output->path, strerror(errno),
		    recording->started_ns ? " What was written so far is readable." : "");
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
	if (metadata_begin(recording) || sideband_begin(recording))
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

/* The chores that are due a few times a second. */
static int on_new_counts(struct recording *recording, struct error *error)
{
	if (sideband_repair(recording))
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
		sideband_inspect(recording);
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
		held_files_store(&recording->build_ids.held_files);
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
