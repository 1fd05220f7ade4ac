// SPDX-License-Identifier: GPL-2.0
#include "pmurec/check_trial.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

/* Nothing is read until the work is done, so the ring holds a whole trial. */
#define RING_PAGES 64

#define PATIENCE_MS 5000

struct run {
	struct client client;
	struct request request;
	struct stream stream;
};

static void keep_samples(struct bench *bench, const struct iovec *records)
{
	const char *next = records->iov_base, *end = next + records->iov_len;

	while (next < end) {
		const struct trial_sample *record = (const struct trial_sample *)next;

		if (record->header.type == PERF_RECORD_SAMPLE && record->id == 1)
			buffer_put(&bench->samples, record, record->header.size);
		next += record->header.size;
	}
}

static int collect(struct bench *bench, struct run *run, struct error *error)
{
	struct pollfd socket = { .fd = client_fd(&run->client), .events = POLLIN };
	struct stream *stream = &run->stream;

	stream_init(stream, socket.fd);
	while (!stream->ended) {
		if (!poll(&socket, 1, PATIENCE_MS))
			return fail(error, "the module did not finish the recording.");
		if (stream_receive(stream, error))
			return -1;
		for (size_t i = 0; i < stream->record_runs; i++)
			keep_samples(bench, &stream->records[i]);
	}
	bench->counts = stream->total;
	return 0;
}

static int start(void *context, struct error *error)
{
	struct run *run = context;
	struct event *culprit;

	return client_start(&run->client, &run->request, &culprit, error);
}

static enum verdict record(struct bench *bench, const struct trial *trial, struct run *run,
			   struct error *error)
{
	struct request *request = &run->request;
	struct client *client = &run->client;
	int result;

	request->fields = trial->fields;
	request->branches = trial->branches;
	request->registers = trial->registers;
	request->ring_pages = RING_PAGES;
	request->clock = CLOCK_MONOTONIC;
	request->tids.pids[request->tids.count++] = gettid();

	if (client_open(client, error))
		return VERDICT_FAILED;
	if (parse_events(trial->events, &request->list, error) ||
	    request_check_hardware(request, &client->machine, error))
		return VERDICT_MISSING;

	result = watchdog_claim(&bench->watchdog, request_uses_pmu(request), start, run, error);
	if (result)
		return result == -EACCES ? VERDICT_MISSING : VERDICT_FAILED;
	if (client_send(client, PMUSAMP_CMD_ENABLE, error))
		return VERDICT_FAILED;
	trial->work(trial->amount);
	if (client_send(client, PMUSAMP_CMD_STOP, error) || collect(bench, run, error))
		return VERDICT_FAILED;
	return VERDICT_OK;
}

enum verdict trial_run(struct bench *bench, const struct trial *trial, struct error *error)
{
	struct run *run = calloc(1, sizeof(*run));
	enum verdict verdict;

	bench->samples.size = 0;
	if (!run) {
		error_set(error, "out of memory.");
		return VERDICT_FAILED;
	}
	verdict = record(bench, trial, run, error);
	client_close(&run->client);
	buffer_free(&run->stream.per_cpu);
	free(run);
	return verdict;
}

const struct trial_sample *bench_next(const struct bench *bench,
				      const struct trial_sample *previous)
{
	const char *start = bench->samples.data;
	size_t offset = previous ? (const char *)previous - start + previous->header.size : 0;

	return offset < bench->samples.size ? (const struct trial_sample *)(start + offset) : NULL;
}

void bench_close(struct bench *bench)
{
	watchdog_release(&bench->watchdog);
	buffer_free(&bench->samples);
}
