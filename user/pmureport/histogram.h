/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_HISTOGRAM_H
#define PMUREPORT_HISTOGRAM_H

#include <glib.h>

#include "util/base.h"

struct bin {
	const void *key;
	uint32_t key_size;
	uint32_t hash;
	uint64_t count;
	uint64_t weight;
	union {
		uint64_t extra;
		void *data; /* not the histogram's to free */
	};
};

/* Sums by key. Keys are compared as bytes, so they must have no padding. */
struct histogram {
	GHashTable *set;
	GPtrArray *bins; /* in the order of their first use, until sorted */
};

void histogram_init(struct histogram *histogram);
void histogram_free(struct histogram *histogram);

/* Makes the bin if it is new. */
struct bin *histogram_bin(struct histogram *histogram, const void *key, size_t size);

static inline struct bin *histogram_add(struct histogram *histogram, const void *key, size_t size,
					uint64_t weight)
{
	struct bin *bin = histogram_bin(histogram, key, size);

	bin->count++;
	bin->weight += weight;
	return bin;
}

static inline struct bin *bin_at(const GPtrArray *bins, size_t index)
{
	return bins->pdata[index];
}

/* The heaviest first, and equals as they were. */
void sort_bins(GPtrArray *bins);

/*
 * Sums the bins whose keys begin with the same bytes. Each group's data is a GPtrArray of its
 * members, and both levels are sorted.
 */
void histogram_group(const struct histogram *histogram, size_t prefix_size,
		     struct histogram *groups);
void histogram_free_groups(struct histogram *groups);

#endif
