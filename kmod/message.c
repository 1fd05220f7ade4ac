// SPDX-License-Identifier: GPL-2.0
#include <net/sock.h>

#include "message.h"

#define MESSAGE_GFP  (GFP_KERNEL | __GFP_NOWARN)
#define DATA_HEADERS (NLMSG_HDRLEN + GENL_HDRLEN + NLA_HDRLEN)

static_assert(DATA_HEADERS + MESSAGE_MAX_RECORDS <= PMUSAMP_MAX_MESSAGE);
static_assert(DIV_ROUND_UP(MESSAGE_MAX_RECORDS, PAGE_SIZE) <= MAX_SKB_FRAGS);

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

/*
 * Records travel in single pages, so that fragmented memory cannot stall a recording. Fresh ones
 * would be cleared first, so they are kept, oldest first, and used again once the recorder has
 * read them. There are never more than its socket holds.
 */
static LIST_HEAD(pages);

static struct page *take_page(void)
{
	struct page *page = list_first_entry_or_null(&pages, struct page, lru);

	if (page && page_ref_count(page) == 1) {
		list_move_tail(&page->lru, &pages);
	} else {
		page = alloc_page(MESSAGE_GFP);
		if (!page)
			return NULL;
		list_add_tail(&page->lru, &pages);
	}
	get_page(page);
	return page;
}

void message_free_pages(void)
{
	struct page *page, *next;

	list_for_each_entry_safe(page, next, &pages, lru) {
		list_del(&page->lru);
		put_page(page);
	}
}

/* Without FSRM, as on Skylake, memcpy() is a loop even for a whole page. */
static void copy_words(void *to, const void *from, size_t size)
{
	size_t words = size / sizeof(u64);

	asm volatile("rep movsq" : "+D"(to), "+S"(from), "+c"(words) : : "memory");
}

int message_send_records(const struct recipient *to, u16 attribute, const void *records,
			 size_t size)
{
	struct sk_buff *skb;
	size_t done, part;

	if (is_full(to))
		return -EAGAIN;

	skb = alloc_skb(DATA_HEADERS, MESSAGE_GFP);
	if (!skb)
		return -ENOMEM;

	genlmsg_put(skb, to->port, 0, to->family, 0, PMUSAMP_CMD_DATA);
	__nla_reserve(skb, attribute, 0)->nla_len += size;

	for (done = 0; done < size; done += part) {
		struct page *page = take_page();

		if (!page) {
			nlmsg_free(skb);
			return -ENOMEM;
		}
		part = min_t(size_t, size - done, PAGE_SIZE);
		copy_words(page_address(page), records + done, part);
		skb_add_rx_frag(skb, done / PAGE_SIZE, page, 0, part, PAGE_SIZE);
	}
	nlmsg_hdr(skb)->nlmsg_len = skb->len;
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
