/* SPDX-License-Identifier: GPL-2.0 */
/* A netlink client that, unlike pmurec's, will send anything. */
#ifndef STRESS_LINK_H
#define STRESS_LINK_H

#include <libmnl/libmnl.h>
#include <linux/genetlink.h>
#include <uapi/pmusamp.h>

#include "tool.h"

struct link {
	struct mnl_socket *socket;
	uint16_t family;
	/* The integers of the last reply, by attribute. */
	uint32_t reply[PMUSAMP_A_MAX + 1];
};

struct link_event {
	uint32_t type, frequency, levels, contexts, user_stack, cgroup, cores;
	uint64_t config, period, fields, branches, regs, user_regs, efficiency_config;
	uint8_t precise;
};

void link_open(struct link *link);
void link_close(struct link *link);

/* The message is valid until the next call. */
struct nlmsghdr *link_message(const struct link *link, uint8_t command);
void link_put_event(struct nlmsghdr *message, const struct link_event *event);
/* A START with one ordinary event. */
struct nlmsghdr *link_plain_start(const struct link *link);
/* A START for this process that needs every hook and buffer which the features allow. */
struct nlmsghdr *link_rich_start(const struct link *link, uint32_t features);

/* These return 0 or the errno of the refusal. Call link_ask() only before the stream begins. */
int link_ask(struct link *link, struct nlmsghdr *message);
int link_command(struct link *link, uint8_t command);

uint32_t link_features(void);

/* Enables a started recording, spins, stops, and checks the counts. Returns the samples. */
uint64_t link_record(struct link *link, unsigned long turns);

#endif
