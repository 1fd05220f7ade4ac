// SPDX-License-Identifier: GPL-2.0
#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "ring.h"

/* A ring that does not fit is refused: it is no reason to kill a process. */
#define RING_GFP (GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

static void free_page_list(struct page **pages, unsigned int count)
{
	while (count--)
		__free_page(pages[count]);
	kvfree(pages);
}

int ring_alloc(struct ring *ring, unsigned int nr_pages, int node)
{
	struct page **pages = kvmalloc_array(2 * nr_pages, sizeof(*pages), RING_GFP);
	unsigned int i;

	if (!pages)
		return -ENOMEM;

	for (i = 0; i < nr_pages; i++) {
		pages[i] = alloc_pages_node(node, RING_GFP, 0);
		if (!pages[i])
			goto err;
		pages[nr_pages + i] = pages[i];
	}

	ring->data = vmap(pages, 2 * nr_pages, VM_MAP, PAGE_KERNEL);
	if (!ring->data)
		goto err;

	ring->pages = pages;
	ring->size = (u64)nr_pages << PAGE_SHIFT;
	ring->wake_at = ring->size / RING_WAKE_DIVISOR;
	return 0;

err:
	free_page_list(pages, i);
	return -ENOMEM;
}

void ring_free(struct ring *ring)
{
	vunmap(ring->data);
	free_page_list(ring->pages, ring->size >> PAGE_SHIFT);
}
