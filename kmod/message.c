// SPDX-License-Identifier: GPL-2.0
#include <net/sock.h>

#include "message.h"

#define MESSAGE_GFP  (GFP_KERNEL | __GFP_NOWARN)
#define LARGE_GFP    ((MESSAGE_GFP | __GFP_COMP) & ~__GFP_RECLAIM)
#define LARGE_ORDER  const_ilog2(PMUSAMP_MAX_MESSAGE / PAGE_SIZE)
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
 * Records travel in pages. Fresh ones would be cleared first, so they are kept, oldest first, and
 * used again once the recorder has read them. No pool outgrows what its socket holds.
 */
struct pool {
	struct list_head pages;
	unsigned int order;
	gfp_t gfp;
};

/* One compound page is cheaper for a long message, but fragmented memory must not stall it. */
static struct pool large = { LIST_HEAD_INIT(large.pages), LARGE_ORDER, LARGE_GFP };
static struct pool single = { LIST_HEAD_INIT(single.pages), 0, MESSAGE_GFP };

static struct page *take_page(struct pool *pool)
{
	struct page *page = list_first_entry_or_null(&pool->pages, struct page, lru);

	if (page && page_ref_count(page) == 1) {
		list_move_tail(&page->lru, &pool->pages);
	} else {
		page = alloc_pages(pool->gfp, pool->order);
		if (!page)
			return NULL;
		list_add_tail(&page->lru, &pool->pages);
	}
	get_page(page);
	return page;
}

static void empty_pool(struct pool *pool)
{
	struct page *page, *next;

	list_for_each_entry_safe(page, next, &pool->pages, lru) {
		list_del(&page->lru);
		put_page(page);
	}
}

void message_free_pages(void)
{
	empty_pool(&large);
	empty_pool(&single);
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
		struct page *page = !done && size > PMUSAMP_MAX_MESSAGE / 2 ? take_page(&large) :
									      NULL;

		if (!page)
			page = take_page(&single);
		if (!page) {
			nlmsg_free(skb);
			return -ENOMEM;
		}
		part = min_t(size_t, size - done, page_size(page));
		copy_words(page_address(page), records + done, part);
		skb_add_rx_frag(skb, done / PAGE_SIZE, page, 0, part, page_size(page));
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
