/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A byte ring with one writer, which may be an NMI handler, and one reader. Its pages are
 * mapped twice in a row, so whatever crosses the end is still contiguous.
 */
#ifndef PMUSAMP_RING_H
#define PMUSAMP_RING_H

#include "pure.h"

/* The reader is woken each time that this fraction of the ring has been written. */
#define RING_WAKE_DIVISOR 4

struct ring {
	u8 *data;
	u64 size; /* a power of two; 0 if never allocated */
	u64 head; /* like tail, counts bytes and never wraps */
	u64 wake_at;
	u64 tail ____cacheline_aligned;
	struct page **pages;
};

int ring_alloc(struct ring *ring, unsigned int nr_pages, int node);
void ring_free(struct ring *ring);

/* A larger record could find no room in a ring too empty to have woken its reader. */
static inline u64 ring_largest_record(u64 size)
{
	return size - size / RING_WAKE_DIVISOR;
}

/* Writer, any context: whether @len bytes may be written at ring_next(). */
static __always_inline bool ring_has_room(const struct ring *ring, size_t len)
{
	/* Pairs with ring_consume(): the reader is done with what we overwrite. */
	return ring->head - smp_load_acquire(&ring->tail) + len <= ring->size;
}

static __always_inline void *ring_next(const struct ring *ring)
{
	return ring->data + (ring->head & (ring->size - 1));
}

/* Writer: publish @len bytes. Returns whether to wake the reader. */
static __always_inline bool ring_commit(struct ring *ring, size_t len)
{
	u64 head = ring->head + len;

	/* Pairs with ring_head(). */
	smp_store_release(&ring->head, head);
	if (likely(head < ring->wake_at))
		return false;
	ring->wake_at = head + ring->size / RING_WAKE_DIVISOR;
	return true;
}

/* Reader: the position up to which bytes are published. */
static inline u64 ring_head(const struct ring *ring)
{
	/* Pairs with ring_commit(). */
	return smp_load_acquire(&ring->head);
}

static inline const void *ring_oldest(const struct ring *ring)
{
	return ring->data + (ring->tail & (ring->size - 1));
}

static inline void ring_consume(struct ring *ring, size_t len)
{
	/* Pairs with ring_has_room(). */
	smp_store_release(&ring->tail, ring->tail + len);
}

#endif
