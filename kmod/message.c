// SPDX-License-Identifier: GPL-2.0
#include <net/sock.h>

#include "message.h"

#define MESSAGE_GFP  (GFP_KERNEL | __GFP_NOWARN)
#define DATA_HEADERS (NLMSG_HDRLEN + GENL_HDRLEN + NLA_HDRLEN)

static_assert(DATA_HEADERS + MESSAGE_MAX_RECORDS <= PMUSAMP_MAX_MESSAGE);

/*
 * Straight to the socket that we hold. genlmsg_unicast() would look up its port, which is free
 * for anyone to bind from a moment before we hear that the recorder has gone.
 */
static int deliver(const struct recipient *to, struct sk_buff *skb)
{
	int err = __sock_queue_rcv_skb(to->socket, skb);

	if (err)
		nlmsg_free(skb);
	return err;
}

static bool is_full(const struct recipient *to)
{
	return sk_rmem_alloc_get(to->socket) >= READ_ONCE(to->socket->sk_rcvbuf);
}

/* In page fragments, so that fragmented memory cannot stall a recording. */
int message_send_records(const struct recipient *to, u16 attribute, const void *records,
			 size_t size)
{
	struct sk_buff *skb;
	int err;

	if (is_full(to))
		return -EAGAIN;

	skb = alloc_skb_with_frags(DATA_HEADERS, size, PAGE_ALLOC_COSTLY_ORDER, &err, MESSAGE_GFP);
	if (!skb)
		return -ENOMEM;

	genlmsg_put(skb, to->port, 0, to->family, 0, PMUSAMP_CMD_DATA);
	__nla_reserve(skb, attribute, 0)->nla_len += size;
	skb->data_len = size;
	skb->len += size;
	nlmsg_hdr(skb)->nlmsg_len = skb->len;
	skb_store_bits(skb, DATA_HEADERS, records, size);
	return deliver(to, skb);
}

static struct sk_buff *begin(const struct recipient *to, u8 command, size_t payload)
{
	struct sk_buff *skb = is_full(to) ? NULL : genlmsg_new(payload, MESSAGE_GFP);

	if (skb)
		genlmsg_put(skb, to->port, 0, to->family, 0, command);
	return skb;
}

static int finish(const struct recipient *to, struct sk_buff *skb)
{
	nlmsg_end(skb, nlmsg_hdr(skb));
	return deliver(to, skb);
}

int message_send_stats(const struct recipient *to, int cpu, const struct pmusamp_tally *tallies,
		       unsigned int nr_events, const struct pmusamp_health *health)
{
	size_t tallies_size = nr_events * sizeof(*tallies);
	struct sk_buff *skb = begin(to, PMUSAMP_CMD_STATS,
				    nla_total_size(sizeof(u32)) + nla_total_size(tallies_size) +
					    nla_total_size(sizeof(*health)));

	if (!skb)
		return -EAGAIN;

	if (cpu != MESSAGE_ALL_CPUS)
		__nla_put(skb, PMUSAMP_A_CPU, sizeof(cpu), &cpu);
	__nla_put(skb, PMUSAMP_A_TALLIES, tallies_size, tallies);
	__nla_put(skb, PMUSAMP_A_HEALTH, sizeof(*health), health);
	return finish(to, skb);
}

int message_send_end(const struct recipient *to)
{
	struct sk_buff *skb = begin(to, PMUSAMP_CMD_END, 0);

	return skb ? finish(to, skb) : -EAGAIN;
}
