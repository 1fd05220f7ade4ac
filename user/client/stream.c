// SPDX-License-Identifier: GPL-2.0
/* The data path: messages are walked where they were received, and records are never decoded. */
#include "client/stream.h"

#include <errno.h>
#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <string.h>
#include <sys/param.h>

#include "client/refusal.h"

uint64_t tally_written(const struct pmusamp_tally *tally)
{
	uint64_t written = 0;

	for (size_t i = 0; i < PMUSAMP_CONTEXT_COUNT; i++)
		written += tally->written[i];
	return written;
}

void tally_add(struct pmusamp_tally *sum, const struct pmusamp_tally *tally)
{
	sum->overflows += tally->overflows;
	sum->filtered += tally->filtered;
	sum->lost += tally->lost;
	for (size_t i = 0; i < PMUSAMP_CONTEXT_COUNT; i++)
		sum->written[i] += tally->written[i];
}

static void sum_cpus(struct stream *stream)
{
	struct counts *total = &stream->total;
	size_t count;
	const struct counts *cpus = stream_cpus(stream, &count);

	*total = (struct counts){};
	for (size_t cpu = 0; cpu < count; cpu++) {
		const struct pmusamp_health *health = &cpus[cpu].health;

		total->health.sideband_lost += health->sideband_lost;
		total->health.throttles += health->throttles;
		total->health.throttled_ns += health->throttled_ns;
		total->health.precise_pauses += health->precise_pauses;
		total->health.silent_overflows += health->silent_overflows;
		for (size_t i = 0; i < PMUSAMP_MAX_EVENTS; i++)
			tally_add(&total->tallies[i], &cpus[cpu].tallies[i]);
	}
	stream->total_changed = true;
}

static int index_attribute(const struct nlattr *attr, void *context)
{
	const struct nlattr **attrs = context;

	if (mnl_attr_get_type(attr) <= PMUSAMP_A_MAX)
		attrs[mnl_attr_get_type(attr)] = attr;
	return MNL_CB_OK;
}

static void copy_payload(void *destination, size_t size, const struct nlattr *attr)
{
	if (attr)
		memcpy(destination, mnl_attr_get_payload(attr),
		       MIN(size, mnl_attr_get_payload_len(attr)));
}

static void take_counts(struct stream *stream, const struct nlattr *const *attrs)
{
	struct counts counts = {};

	copy_payload(&counts.cpu, sizeof(counts.cpu), attrs[PMUSAMP_A_CPU]);
	copy_payload(&counts.health, sizeof(counts.health), attrs[PMUSAMP_A_HEALTH]);
	copy_payload(counts.tallies, sizeof(counts.tallies), attrs[PMUSAMP_A_TALLIES]);
	if (attrs[PMUSAMP_A_CPU]) {
		buffer_put(&stream->per_cpu, &counts, sizeof(counts));
	} else {
		stream->total = counts;
		stream->total_changed = true;
	}
}

static int take_message(struct stream *stream, const struct nlmsghdr *message, int size,
			struct error *error)
{
	const struct nlattr *attrs[PMUSAMP_A_MAX + 1] = {};
	const struct genlmsghdr *header = mnl_nlmsg_get_payload(message);
	const struct nlattr *records;
	struct refusal refusal;

	if (!mnl_nlmsg_ok(message, size) || mnl_nlmsg_get_payload_len(message) < GENL_HDRLEN)
		return fail(error, "the module sent a malformed message; is it of this version?");
	if (message->nlmsg_type == NLMSG_ERROR) {
		refusal_parse(message, &refusal);
		refusal_explain(&refusal, NULL, error);
		return -1;
	}

	mnl_attr_parse(message, GENL_HDRLEN, index_attribute, attrs);
	records = attrs[PMUSAMP_A_RECORDS] ? attrs[PMUSAMP_A_RECORDS] : attrs[PMUSAMP_A_SIDEBAND];
	if (header->cmd == PMUSAMP_CMD_DATA && records) {
		stream->is_sideband[stream->record_runs] = attrs[PMUSAMP_A_SIDEBAND];
		stream->records[stream->record_runs++] = (struct iovec){
			.iov_base = mnl_attr_get_payload(records),
			.iov_len = mnl_attr_get_payload_len(records),
		};
	} else if (header->cmd == PMUSAMP_CMD_STATS) {
		take_counts(stream, attrs);
	} else if (header->cmd == PMUSAMP_CMD_END) {
		sum_cpus(stream);
		stream->ended = true;
	}
	return 0;
}

void stream_init(struct stream *stream, int fd)
{
	stream->fd = fd;
	for (size_t i = 0; i < STREAM_BATCH; i++) {
		stream->vectors[i] = (struct iovec){ stream->messages[i], PMUSAMP_MAX_MESSAGE };
		stream->headers[i].msg_hdr = (struct msghdr){
			.msg_name = &stream->senders[i],
			.msg_namelen = sizeof(stream->senders[i]),
			.msg_iov = &stream->vectors[i],
			.msg_iovlen = 1,
		};
	}
}

int stream_receive(struct stream *stream, struct error *error)
{
	int count = recvmmsg(stream->fd, stream->headers, STREAM_BATCH, MSG_DONTWAIT, NULL);

	stream->record_runs = 0;
	stream->total_changed = false;
	if (count < 0 && errno != EAGAIN)
		return fail(error, "cannot receive from the module: %s.", strerror(errno));

	for (int i = 0; i < count; i++) {
		bool from_kernel = !stream->senders[i].nl_pid;

		if (from_kernel && take_message(stream, (struct nlmsghdr *)stream->messages[i],
						stream->headers[i].msg_len, error))
			return -1;
	}
	return 0;
}
