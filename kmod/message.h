/* SPDX-License-Identifier: GPL-2.0 */
/* The stream's messages. Process context, one at a time. Each fails if the socket is full or memory short. */
#ifndef PMUSAMP_MESSAGE_H
#define PMUSAMP_MESSAGE_H

#include <net/genetlink.h>
#include <uapi/pmusamp.h>

#define MESSAGE_MAX_RECORDS (PMUSAMP_MAX_MESSAGE - 32)
#define MESSAGE_ALL_CPUS    (-1)

struct recipient {
	struct sock *socket;
	const struct genl_family *family;
	u32 port;
};

/* @attribute is PMUSAMP_A_RECORDS or PMUSAMP_A_SIDEBAND. */
int message_send_records(const struct recipient *to, u16 attribute, const void *records,
			 size_t size);
int message_send_stats(const struct recipient *to, int cpu, const struct pmusamp_tally *tallies,
		       unsigned int nr_events, const struct pmusamp_health *health);
int message_send_end(const struct recipient *to);

/* After a recording's last message. */
void message_free_pages(void);

#endif
