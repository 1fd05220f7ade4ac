/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_STREAM_H
#define CLIENT_STREAM_H

#include <sys/socket.h>
#include <linux/netlink.h>

#include "uapi/pmusamp.h"
#include "util/buffer.h"
#include "util/message.h"

/* Few, so that the buffers stay in the cache between the read and the write. */
#define STREAM_BATCH 2

/* One PMUSAMP_CMD_STATS. */
struct counts {
	uint32_t cpu;
	struct pmusamp_health health;
	struct pmusamp_tally tallies[PMUSAMP_MAX_EVENTS];
};

/* The receiving end of a recording. */
struct stream {
	/* Of the last batch: runs of whole records, and whether total has changed. */
	struct iovec records[STREAM_BATCH];
	bool is_sideband[STREAM_BATCH];
	size_t record_runs;
	bool total_changed;

	struct counts total;   /* approximate until the end, and then the sum of per_cpu */
	struct buffer per_cpu; /* struct counts[] */
	bool ended;

	int fd;
	struct mmsghdr headers[STREAM_BATCH];
	struct iovec vectors[STREAM_BATCH];
	struct sockaddr_nl senders[STREAM_BATCH];
	_Alignas(uint64_t) char messages[STREAM_BATCH][PMUSAMP_MAX_MESSAGE];
};

/* The stream must be all zeros. */
void stream_init(struct stream *stream, int fd);

/* Takes a batch of the messages that are waiting, which may be none. */
int stream_receive(struct stream *stream, struct error *error);

static inline const struct counts *stream_cpus(const struct stream *stream, size_t *count)
{
	*count = stream->per_cpu.size / sizeof(struct counts);
	return (const struct counts *)stream->per_cpu.data;
}

uint64_t tally_written(const struct pmusamp_tally *tally);
void tally_add(struct pmusamp_tally *sum, const struct pmusamp_tally *tally);

#endif
