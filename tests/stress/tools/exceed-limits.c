// SPDX-License-Identifier: GPL-2.0
/*
 * exceed-limits: ask for each stated limit, for more, and for each reserved bit of a raw event.
 * Prints "WHAT AMOUNT ANSWER NANOSECONDS", where WHAT ends in _max for a request within the limit.
 */
#include <string.h>

#include "link.h"

/* Event, umask, edge, inv and cmask; and the bits above, which Intel and AMD each use in part. */
#define RAW_BITS 0xfff84ffffULL

/* All that one attribute can hold. */
#define MOST_IDS ((UINT16_MAX - MNL_ATTR_HDRLEN) / sizeof(uint32_t))

static void put_events(struct nlmsghdr *message, uint64_t count)
{
	/* The message has one already, and identical events share a counter. */
	const struct nlattr *first = mnl_nlmsg_get_payload_offset(message, GENL_HDRLEN);

	while (--count)
		mnl_attr_put(message, first->nla_type, mnl_attr_get_payload_len(first),
			     mnl_attr_get_payload(first));
}

static void put_ring(struct nlmsghdr *message, uint64_t pages)
{
	mnl_attr_put_u32(message, PMUSAMP_A_RING_PAGES, pages);
}

static void put_stack(struct nlmsghdr *message, uint64_t frames)
{
	mnl_attr_put_u32(message, PMUSAMP_A_MAX_STACK, frames);
}

static void put_ids(struct nlmsghdr *message, int type, uint64_t count)
{
	static uint32_t ids[MOST_IDS];

	for (size_t i = 0; i < count; i++)
		ids[i] = 1;
	mnl_attr_put(message, type, count * sizeof(ids[0]), ids);
}

static void put_pids(struct nlmsghdr *message, uint64_t count)
{
	put_ids(message, PMUSAMP_A_PIDS, count);
}

static void put_tids(struct nlmsghdr *message, uint64_t count)
{
	put_ids(message, PMUSAMP_A_TIDS, count);
}

static void put_raw_bit(struct nlmsghdr *message, uint64_t bit)
{
	link_put_event(message, &(struct link_event){ .type = PERF_TYPE_RAW,
						      .config = 0xc0 | 1ULL << bit,
						      .period = 100003 });
}

static void try(const char *what, const char *suffix, void (*put)(struct nlmsghdr *, uint64_t),
		uint64_t amount)
{
	struct nlmsghdr *message;
	struct link link;
	uint64_t began;
	int error;

	link_open(&link);
	message = link_plain_start(&link);
	put(message, amount);
	began = now_ns();
	error = link_ask(&link, message);
	printf("%s%s %lu %s %lu\n", what, suffix, amount,
	       error ? strerrorname_np(error) : "accepted", now_ns() - began);
	link_close(&link);
}

int main(void)
{
	static const struct {
		const char *name;
		void (*put)(struct nlmsghdr *, uint64_t);
		uint64_t limit, far_beyond;
	} limits[] = {
		{ "events", put_events, PMUSAMP_MAX_EVENTS, 3000 },
		{ "ring", put_ring, PMUSAMP_MAX_RING_PAGES, 1U << 31 },
		{ "stack", put_stack, PMUSAMP_MAX_STACK, UINT32_MAX },
		{ "pids", put_pids, PMUSAMP_MAX_TARGETS, MOST_IDS },
		{ "tids", put_tids, PMUSAMP_MAX_TARGETS, MOST_IDS },
	};

	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		try(limits[i].name, "_max", limits[i].put, limits[i].limit);
		try(limits[i].name, "", limits[i].put, limits[i].limit + 1);
		try(limits[i].name, "", limits[i].put, limits[i].far_beyond);
	}
	for (int bit = 0; bit < 64; bit++)
		if (!(RAW_BITS >> bit & 1))
			try("raw_bit", "", put_raw_bit, bit);
	return 0;
}
