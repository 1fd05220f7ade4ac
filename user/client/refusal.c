// SPDX-License-Identifier: GPL-2.0
/* Turns the module's refusals into messages with a remedy. */
#include "client/refusal.h"

#include <errno.h>
#include <libmnl/libmnl.h>
#include <string.h>

static int on_attribute(const struct nlattr *attr, void *context)
{
	struct refusal *refusal = context;

	if (mnl_attr_get_type(attr) == NLMSGERR_ATTR_MSG)
		snprintf(refusal->reason, sizeof(refusal->reason), "%.*s",
			 mnl_attr_get_payload_len(attr), mnl_attr_get_str(attr));
	else if (mnl_attr_get_type(attr) == NLMSGERR_ATTR_OFFS)
		refusal->offset = mnl_attr_get_u32(attr);
	return MNL_CB_OK;
}

void refusal_parse(const struct nlmsghdr *message, struct refusal *refusal)
{
	const struct nlmsgerr *body = mnl_nlmsg_get_payload(message);

	*refusal = (struct refusal){ .code = -body->error };
	snprintf(refusal->reason, sizeof(refusal->reason), "%s", strerror(refusal->code));
	if (message->nlmsg_flags & NLM_F_ACK_TLVS)
		mnl_attr_parse(message, sizeof(*body), on_attribute, refusal);
}

void refusal_explain(const struct refusal *refusal, const char *event, struct error *error)
{
	switch (refusal->code) {
	case EPERM:
		error_set(
			error,
			"permission denied: recording needs CAP_PERFMON or CAP_SYS_ADMIN, outside any user namespace. Use sudo.");
		break;
	case EALREADY:
		error_set(error,
			  "another recording is running, and only one can; wait for it or end it.");
		break;
	case EBUSY:
		error_set(
			error,
			"the PMU is busy: perf or another user of hardware events holds it. End that, or use -e cpu-clock.");
		break;
	case ENOMEM:
		error_set(error, "the kernel is short of memory; try a smaller -m.");
		break;
	default:
		if (event)
			error_set(error, "cannot use '%s': %s.", event, refusal->reason);
		else
			error_set(error, "the module refused: %s.", refusal->reason);
	}
}

void refusal_explain_crowding(const struct machine *machine, const char *event, struct error *error)
{
	error_set(
		error,
		"too many events for the PMU's counters: %u fit at once%s. Leave out '%s' or another.",
		machine->general_counters,
		machine->fixed_counters ?
			", beside cycles, instructions and ref-cycles; fewer if they need particular counters" :
			"",
		event ?: "the last");
}
