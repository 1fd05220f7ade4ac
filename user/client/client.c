// SPDX-License-Identifier: GPL-2.0
#include "client/client.h"

#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <string.h>

#include "client/refusal.h"
#include "client/targets.h"

/* Room for the longest START: full lists of pids and tids, and all else. */
#define REQUEST_SIZE (2 * PMUSAMP_MAX_TARGETS * sizeof(uint32_t) + 32768)

struct exchange {
	struct refusal refusal;
	bool answered;
};

static int on_ack(struct nl_msg *message, void *context)
{
	struct exchange *exchange = context;

	(void)message;
	exchange->answered = true;
	return NL_STOP;
}

static int on_refusal(struct sockaddr_nl *sender, struct nlmsgerr *body, void *context)
{
	struct exchange *exchange = context;

	(void)sender;
	refusal_parse((struct nlmsghdr *)((char *)body - NLMSG_HDRLEN), &exchange->refusal);
	exchange->answered = true;
	return NL_SKIP;
}

static int on_reply(struct nl_msg *message, void *context)
{
	struct client *client = context;
	struct machine *machine = &client->machine;
	struct genlmsghdr *header = genlmsg_hdr(nlmsg_hdr(message));
	struct nlattr *attr;
	int left;

	nla_for_each_attr(attr, genlmsg_attrdata(header, 0), genlmsg_attrlen(header, 0), left) {
		switch (nla_type(attr)) {
		case PMUSAMP_A_PMU_NAME:
			nla_strlcpy(machine->pmu_name, attr, sizeof(machine->pmu_name));
			break;
		case PMUSAMP_A_PMU_MISSING:
			nla_strlcpy(machine->pmu_missing, attr, sizeof(machine->pmu_missing));
			break;
		case PMUSAMP_A_FEATURES:
			machine->features = nla_get_u32(attr);
			break;
		case PMUSAMP_A_GENERAL_COUNTERS:
			machine->general_counters = nla_get_u32(attr);
			break;
		case PMUSAMP_A_FIXED_COUNTERS:
			machine->fixed_counters = nla_get_u32(attr);
			break;
		case PMUSAMP_A_MODULES:
			machine->module_count = nla_memcpy(machine->modules, attr,
							   sizeof(machine->modules)) /
						sizeof(machine->modules[0]);
			break;
		case PMUSAMP_A_BRANCH_DEPTH:
			machine->branch_depth = nla_get_u32(attr);
			break;
		case PMUSAMP_A_COUNTS:
			nla_memcpy(client->counts, attr, sizeof(client->counts));
			break;
		}
	}
	return NL_OK;
}

static struct nl_msg *new_command(struct client *client, enum pmusamp_cmd command, int flags)
{
	struct nl_msg *message = nlmsg_alloc_size(REQUEST_SIZE);

	if (message)
		genlmsg_put(message, NL_AUTO_PORT, NL_AUTO_SEQ, client->family, 0, flags, command,
			    PMUSAMP_GENL_VERSION);
	return message;
}

static int transport_error(int code, struct error *error)
{
	return fail(error, "cannot talk to the module: %s.", nl_geterror(code));
}

/* Consumes the message, which is NULL if there was no memory for it. */
static int send_command(struct client *client, struct nl_msg *message, struct error *error)
{
	int result = message ? nl_send_auto(client->socket, message) : -NLE_NOMEM;

	nlmsg_free(message);
	return result < 0 ? transport_error(result, error) : 0;
}

/* Sends a command and waits for the verdict: refusal->code is 0 if it was accepted. */
static int transact(struct client *client, struct nl_msg *message, struct refusal *refusal,
		    struct error *error)
{
	struct exchange exchange = {};
	struct nl_cb *callbacks;
	int result = 0;

	if (send_command(client, message, error))
		return -1;
	callbacks = nl_cb_alloc(NL_CB_DEFAULT);
	if (!callbacks)
		return transport_error(NLE_NOMEM, error);

	nl_cb_set(callbacks, NL_CB_VALID, NL_CB_CUSTOM, on_reply, client);
	nl_cb_set(callbacks, NL_CB_ACK, NL_CB_CUSTOM, on_ack, &exchange);
	nl_cb_err(callbacks, NL_CB_CUSTOM, on_refusal, &exchange);
	while (!exchange.answered && result >= 0)
		result = nl_recvmsgs(client->socket, callbacks);
	nl_cb_put(callbacks);

	*refusal = exchange.refusal;
	return result < 0 ? transport_error(result, error) : 0;
}

int client_ask(struct client *client, enum pmusamp_cmd command, struct error *error)
{
	struct refusal refusal;

	if (transact(client, new_command(client, command, NLM_F_ACK), &refusal, error))
		return -1;
	if (refusal.code)
		refusal_explain(&refusal, NULL, error);
	return refusal.code ? -1 : 0;
}

int client_open(struct client *client, struct error *error)
{
	static const int options[] = { NETLINK_EXT_ACK, NETLINK_CAP_ACK, NETLINK_NO_ENOBUFS };
	const int on = 1;
	int result;

	*client = (struct client){ .socket = nl_socket_alloc() };
	result = client->socket ? genl_connect(client->socket) : -NLE_NOMEM;
	if (result >= 0)
		result = nl_socket_set_buffer_size(client->socket, 0, REQUEST_SIZE);
	if (result < 0)
		return transport_error(result, error);
	for (size_t i = 0; i < ARRAY_SIZE(options); i++)
		if (setsockopt(client_fd(client), SOL_NETLINK, options[i], &on, sizeof(on)))
			return fail(error, "cannot set up a netlink socket: %s.", strerror(errno));

	client->family = genl_ctrl_resolve(client->socket, PMUSAMP_GENL_NAME);
	if (client->family == -NLE_OBJ_NOTFOUND)
		return fail(
			error,
			"the pmusamp module is not loaded; load it with: sudo insmod pmusamp.ko");
	if (client->family < 0)
		return transport_error(client->family, error);

	nl_socket_disable_auto_ack(client->socket);
	return client_ask(client, PMUSAMP_CMD_INFO, error);
}

void client_close(struct client *client)
{
	nl_socket_free(client->socket);
	client->socket = NULL;
}

int client_fd(const struct client *client)
{
	return nl_socket_get_fd(client->socket);
}

void client_set_buffer(struct client *client, int bytes)
{
	if (setsockopt(client_fd(client), SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes)))
		setsockopt(client_fd(client), SOL_SOCKET, SO_RCVBUF, &bytes, sizeof(bytes));
}

/* Returns the attribute's offset in the message, by which a refusal names the event. */
static uint32_t put_event(struct nl_msg *message, const struct request *request,
			  const struct event *event)
{
	struct nlattr *nest = nla_nest_start(message, NLA_F_NESTED | PMUSAMP_A_EVENT);
	int cgroup = request->cgroups[event - request->list.events];

	nla_put_u32(message, PMUSAMP_EVENT_A_TYPE, event->type);
	nla_put_u64(message, PMUSAMP_EVENT_A_CONFIG, event->config);
	if (event->efficiency_config)
		nla_put_u64(message, PMUSAMP_EVENT_A_EFFICIENCY_CONFIG, event->efficiency_config);
	if (event->cores)
		nla_put_u32(message, PMUSAMP_EVENT_A_CORES, event->cores);
	if (event->period)
		nla_put_u64(message, PMUSAMP_EVENT_A_PERIOD, event->period);
	else if (event->frequency)
		nla_put_u32(message, PMUSAMP_EVENT_A_FREQUENCY, event->frequency);
	nla_put_u32(message, PMUSAMP_EVENT_A_LEVELS, event->levels);
	if (event->contexts && !(request->flags & PMUSAMP_START_COUNT))
		nla_put_u32(message, PMUSAMP_EVENT_A_CONTEXTS, event->contexts);
	nla_put_u8(message, PMUSAMP_EVENT_A_PRECISE, event->precise);
	nla_put_u64(message, PMUSAMP_EVENT_A_FIELDS, request->fields);
	if (request->branches)
		nla_put_u64(message, PMUSAMP_EVENT_A_BRANCHES, request->branches);
	if (request->registers)
		nla_put_u64(message, PMUSAMP_EVENT_A_REGS, request->registers);
	if (request->user_registers)
		nla_put_u64(message, PMUSAMP_EVENT_A_USER_REGS, request->user_registers);
	if (request->user_stack)
		nla_put_u32(message, PMUSAMP_EVENT_A_USER_STACK, request->user_stack);
	if (cgroup)
		nla_put_u32(message, PMUSAMP_EVENT_A_CGROUP, cgroup);
	nla_nest_end(message, nest);
	return (char *)nest - (char *)nlmsg_hdr(message);
}

static void put_words(struct nl_msg *message, int type, const uint32_t *words, size_t count)
{
	if (count)
		nla_put(message, type, count * sizeof(*words), words);
}

int client_start(struct client *client, struct request *request, struct event **culprit,
		 struct error *error)
{
	struct nl_msg *message = new_command(client, PMUSAMP_CMD_START, NLM_F_ACK);
	struct event_list *list = &request->list;
	uint32_t offsets[PMUSAMP_MAX_EVENTS] = {};
	struct refusal refusal;
	const char *name;

	*culprit = NULL;
	if (message) {
		nla_put_u32(message, PMUSAMP_A_FLAGS, request->flags);
		if (request->ring_pages)
			nla_put_u32(message, PMUSAMP_A_RING_PAGES, request->ring_pages);
		nla_put_u32(message, PMUSAMP_A_CLOCK, request->clock);
		if (request->max_stack)
			nla_put_u32(message, PMUSAMP_A_MAX_STACK, request->max_stack);
		put_words(message, PMUSAMP_A_CPUS, request->cpus.bits, request->cpus.words);
		put_words(message, PMUSAMP_A_PIDS, request->pids.pids, request->pids.count);
		put_words(message, PMUSAMP_A_TIDS, request->tids.pids, request->tids.count);

		/* Last, so that an offset past an event's start can only lie in an event. */
		for (size_t i = 0; i < list->count; i++)
			offsets[i] = put_event(message, request, &list->events[i]);
	}
	if (transact(client, message, &refusal, error))
		return -EIO;
	if (!refusal.code)
		return 0;

	for (size_t i = 0; i < list->count && offsets[i] <= refusal.offset; i++)
		*culprit = &list->events[i];
	name = *culprit ? (*culprit)->name : NULL;
	if (refusal.code == ENOSPC)
		refusal_explain_crowding(&client->machine, name, error);
	else
		refusal_explain(&refusal, name, error);
	if (refusal.code == ESRCH)
		targets_explain_missing(request, error);
	return -refusal.code;
}

int client_send(struct client *client, enum pmusamp_cmd command, struct error *error)
{
	return send_command(client, new_command(client, command, 0), error);
}
