// SPDX-License-Identifier: GPL-2.0
#include "link.h"

#include <string.h>

#define PERIOD 20011

/* Room for requests well past the module's limits. */
static char request[4 * PMUSAMP_MAX_MESSAGE] __attribute__((aligned(8)));
static char reply[PMUSAMP_MAX_MESSAGE] __attribute__((aligned(8)));

struct totals {
	uint64_t samples_received, samples_claimed;
};

void link_open(struct link *link)
{
	struct nlmsghdr *message;

	*link = (struct link){ .socket = mnl_socket_open2(NETLINK_GENERIC, SOCK_CLOEXEC),
			       .family = GENL_ID_CTRL };
	if (!link->socket || mnl_socket_bind(link->socket, 0, MNL_SOCKET_AUTOPID))
		err(1, "netlink");

	message = link_message(link, CTRL_CMD_GETFAMILY);
	mnl_attr_put_strz(message, CTRL_ATTR_FAMILY_NAME, PMUSAMP_GENL_NAME);
	errno = link_ask(link, message);
	if (errno)
		err(1, "looking up the module");
	link->family = link->reply[CTRL_ATTR_FAMILY_ID];
}

void link_close(struct link *link)
{
	mnl_socket_close(link->socket);
}

struct nlmsghdr *link_message(const struct link *link, uint8_t command)
{
	struct nlmsghdr *message = mnl_nlmsg_put_header(request);
	struct genlmsghdr *header = mnl_nlmsg_put_extra_header(message, sizeof(*header));

	message->nlmsg_type = link->family;
	message->nlmsg_flags = NLM_F_REQUEST;
	*header = (struct genlmsghdr){ .cmd = command, .version = PMUSAMP_GENL_VERSION };
	return message;
}

static void put_unless_zero(struct nlmsghdr *message, int type, size_t size, uint64_t value)
{
	if (value)
		mnl_attr_put(message, type, size, &value);
}

void link_put_event(struct nlmsghdr *message, const struct link_event *event)
{
	struct nlattr *nest = mnl_attr_nest_start(message, PMUSAMP_A_EVENT);

	mnl_attr_put_u32(message, PMUSAMP_EVENT_A_TYPE, event->type);
	mnl_attr_put_u64(message, PMUSAMP_EVENT_A_CONFIG, event->config);
	put_unless_zero(message, PMUSAMP_EVENT_A_PERIOD, sizeof(uint64_t), event->period);
	put_unless_zero(message, PMUSAMP_EVENT_A_FREQUENCY, sizeof(uint32_t), event->frequency);
	put_unless_zero(message, PMUSAMP_EVENT_A_LEVELS, sizeof(uint32_t), event->levels);
	put_unless_zero(message, PMUSAMP_EVENT_A_CONTEXTS, sizeof(uint32_t), event->contexts);
	put_unless_zero(message, PMUSAMP_EVENT_A_PRECISE, sizeof(uint8_t), event->precise);
	put_unless_zero(message, PMUSAMP_EVENT_A_FIELDS, sizeof(uint64_t), event->fields);
	put_unless_zero(message, PMUSAMP_EVENT_A_BRANCHES, sizeof(uint64_t), event->branches);
	put_unless_zero(message, PMUSAMP_EVENT_A_REGS, sizeof(uint64_t), event->regs);
	put_unless_zero(message, PMUSAMP_EVENT_A_USER_REGS, sizeof(uint64_t), event->user_regs);
	put_unless_zero(message, PMUSAMP_EVENT_A_USER_STACK, sizeof(uint32_t), event->user_stack);
	put_unless_zero(message, PMUSAMP_EVENT_A_CGROUP, sizeof(uint32_t), event->cgroup);
	put_unless_zero(message, PMUSAMP_EVENT_A_CORES, sizeof(uint32_t), event->cores);
	put_unless_zero(message, PMUSAMP_EVENT_A_EFFICIENCY_CONFIG, sizeof(uint64_t),
			event->efficiency_config);
	mnl_attr_nest_end(message, nest);
}

struct nlmsghdr *link_plain_start(const struct link *link)
{
	struct nlmsghdr *message = link_message(link, PMUSAMP_CMD_START);

	link_put_event(message, &(struct link_event){ .period = PERIOD });
	mnl_attr_put_u32(message, PMUSAMP_A_RING_PAGES, 4);
	return message;
}

struct nlmsghdr *link_rich_start(const struct link *link, uint32_t features)
{
	struct nlmsghdr *message = link_plain_start(link);
	struct link_event event = { .config = PERF_COUNT_HW_INSTRUCTIONS,
				    .period = PERIOD,
				    .contexts = 1 << PMUSAMP_CONTEXT_TASK,
				    .fields = PERF_SAMPLE_CALLCHAIN,
				    .precise = !!(features & PMUSAMP_F_PRECISE) };

	if (features & PMUSAMP_F_BRANCHES) {
		event.fields |= PERF_SAMPLE_BRANCH_STACK;
		event.branches = PERF_SAMPLE_BRANCH_ANY;
	}
	link_put_event(message, &event);
	link_put_event(message,
		       &(struct link_event){ .type = PERF_TYPE_SOFTWARE, .period = MILLISECOND });
	mnl_attr_put_u32(message, PMUSAMP_A_PIDS, getpid());
	return message;
}

static int keep_integer(const struct nlattr *attribute, void *context)
{
	struct link *link = context;
	uint16_t type = mnl_attr_get_type(attribute);
	size_t size = mnl_attr_get_payload_len(attribute);

	if (type < COUNT_OF(link->reply) && size <= sizeof(link->reply[0])) {
		link->reply[type] = 0;
		memcpy(&link->reply[type], mnl_attr_get_payload(attribute), size);
	}
	return MNL_CB_OK;
}

/* With no address, as a write() has none: only then does netlink ask who opened the socket. */
static int send_message(struct link *link, const struct nlmsghdr *message)
{
	return send(mnl_socket_get_fd(link->socket), message, message->nlmsg_len, 0) < 0 ? errno :
											   0;
}

/* The kernel has answered by the time that the send returns, if it ever will. */
int link_ask(struct link *link, struct nlmsghdr *message)
{
	const struct nlmsghdr *answer = (struct nlmsghdr *)reply;
	int error;

	message->nlmsg_flags |= NLM_F_ACK;
	error = send_message(link, message);
	while (!error) {
		if (recv(mnl_socket_get_fd(link->socket), reply, sizeof(reply), MSG_DONTWAIT) < 0)
			return errno;
		if (answer->nlmsg_type == NLMSG_ERROR)
			return -((struct nlmsgerr *)mnl_nlmsg_get_payload(answer))->error;
		mnl_attr_parse(answer, GENL_HDRLEN, keep_integer, link);
	}
	return error;
}

int link_command(struct link *link, uint8_t command)
{
	return link_ask(link, link_message(link, command));
}

uint32_t link_features(void)
{
	struct link link;

	link_open(&link);
	errno = link_command(&link, PMUSAMP_CMD_INFO);
	if (errno)
		err(1, "INFO");
	link_close(&link);
	return link.reply[PMUSAMP_A_FEATURES];
}

static uint64_t count_samples(const char *records, size_t size)
{
	struct perf_event_header header;
	uint64_t samples = 0;

	for (size_t offset = 0; offset < size; offset += header.size) {
		memcpy(&header, records + offset, sizeof(header));
		if (header.size < sizeof(header) || header.size > size - offset)
			errx(1, "a record of %u bytes is torn", header.size);
		samples += header.type == PERF_RECORD_SAMPLE;
	}
	return samples;
}

static uint64_t count_written(const char *tallies, size_t size)
{
	struct pmusamp_tally tally;
	uint64_t total = 0;

	for (size_t offset = 0; offset < size; offset += sizeof(tally)) {
		uint64_t written = 0;

		memcpy(&tally, tallies + offset, sizeof(tally));
		for (int context = 0; context < PMUSAMP_CONTEXT_COUNT; context++)
			written += tally.written[context];
		if (tally.overflows != written + tally.filtered + tally.lost)
			errx(1, "%llu overflows don't add up", tally.overflows);
		total += written;
	}
	return total;
}

/* Returns false after the last message. */
static bool receive(struct link *link, struct totals *totals)
{
	const struct nlmsghdr *message = (struct nlmsghdr *)reply;
	const struct genlmsghdr *header = mnl_nlmsg_get_payload(message);
	const char *end;
	bool of_one_cpu = false;

	if (mnl_socket_recvfrom(link->socket, reply, sizeof(reply)) < 0)
		err(1, "receiving the stream");
	if (message->nlmsg_type != link->family)
		errx(1, "a message of type %u came in the stream", message->nlmsg_type);

	end = mnl_nlmsg_get_payload_tail(message);
	for (const struct nlattr *attribute = mnl_nlmsg_get_payload_offset(message, GENL_HDRLEN);
	     mnl_attr_ok(attribute, end - (char *)attribute);
	     attribute = mnl_attr_next(attribute)) {
		const char *payload = mnl_attr_get_payload(attribute);
		size_t size = mnl_attr_get_payload_len(attribute);

		if (attribute->nla_type == PMUSAMP_A_RECORDS)
			totals->samples_received += count_samples(payload, size);
		else if (attribute->nla_type == PMUSAMP_A_CPU)
			of_one_cpu = true;
		else if (attribute->nla_type == PMUSAMP_A_TALLIES && of_one_cpu)
			totals->samples_claimed += count_written(payload, size);
	}
	return header->cmd != PMUSAMP_CMD_END;
}

uint64_t link_record(struct link *link, unsigned long turns)
{
	struct totals totals = {};

	if (send_message(link, link_message(link, PMUSAMP_CMD_ENABLE)))
		err(1, "ENABLE");
	spin(turns);
	if (send_message(link, link_message(link, PMUSAMP_CMD_STOP)))
		err(1, "STOP");

	while (receive(link, &totals))
		continue;
	if (totals.samples_received != totals.samples_claimed)
		errx(1, "%lu samples came, of %lu", totals.samples_received,
		     totals.samples_claimed);
	return totals.samples_received;
}
