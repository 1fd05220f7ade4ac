/* SPDX-License-Identifier: GPL-2.0 */
#ifndef CLIENT_REFUSAL_H
#define CLIENT_REFUSAL_H

#include <linux/netlink.h>

#include "client/request.h"

#define SILENT_COUNTERS \
	"the counters run but never interrupt, as under some hypervisors, so they give no samples. Use -e cpu-clock."

/* An NLMSG_ERROR message and its extended ack. */
struct refusal {
	int code;	 /* a positive errno */
	uint32_t offset; /* of the attribute at fault, or 0 */
	char reason[256];
};

/* The socket must have NETLINK_CAP_ACK set. */
void refusal_parse(const struct nlmsghdr *message, struct refusal *refusal);

/* event is the name of the event at fault, or NULL. */
void refusal_explain(const struct refusal *refusal, const char *event, struct error *error);

/* For -ENOSPC: says how many events fit. */
void refusal_explain_crowding(const struct machine *machine, const char *event,
			      struct error *error);

#endif
