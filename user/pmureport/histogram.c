// SPDX-License-Identifier: GPL-2.0
#include "pmureport/histogram.h"

#include <string.h>
#include <xxhash.h>

static guint hash_of_bin(const void *bin)
{
	return ((const struct bin *)bin)->hash;
}

static gboolean have_one_key(const void *left, const void *right)
{
	const struct bin *a = left, *b = right;

	return a->key_size == b->key_size && !memcmp(a->key, b->key, a->key_size);
}

void histogram_init(struct histogram *histogram)
{
	histogram->set = g_hash_table_new(hash_of_bin, have_one_key);
	histogram->bins = g_ptr_array_new_with_free_func(g_free);
}

void histogram_free(struct histogram *histogram)
{
	g_hash_table_unref(histogram->set);
	g_ptr_array_unref(histogram->bins);
}

struct bin *histogram_bin(struct histogram *histogram, const void *key, size_t size)
{
	struct bin wanted = { .key = key, .key_size = size, .hash = XXH3_64bits(key, size) };
	struct bin *bin = g_hash_table_lookup(histogram->set, &wanted);

	if (bin)
		return bin;
	bin = g_malloc(sizeof(*bin) + size);
	*bin = wanted;
	bin->key = memcpy(bin + 1, key, size);
	g_hash_table_add(histogram->set, bin);
	g_ptr_array_add(histogram->bins, bin);
	return bin;
}

static int heavier_first(const void *left, const void *right)
{
	const struct bin *a = *(struct bin *const *)left, *b = *(struct bin *const *)right;

	return COMPARE(b->weight, a->weight);
}

void sort_bins(GPtrArray *bins)
{
	g_ptr_array_sort(bins, heavier_first);
}

void histogram_group(const struct histogram *histogram, size_t prefix_size,
		     struct histogram *groups)
{
	histogram_init(groups);
	for (size_t i = 0; i < histogram->bins->len; i++) {
		struct bin *member = bin_at(histogram->bins, i);
		struct bin *group = histogram_bin(groups, member->key, prefix_size);

		if (!group->data)
			group->data = g_ptr_array_new();
		g_ptr_array_add(group->data, member);
		group->count += member->count;
		group->weight += member->weight;
	}
	sort_bins(groups->bins);
	for (size_t i = 0; i < groups->bins->len; i++)
		sort_bins(bin_at(groups->bins, i)->data);
}

void histogram_free_groups(struct histogram *groups)
{
	for (size_t i = 0; i < groups->bins->len; i++)
		g_ptr_array_unref(bin_at(groups->bins, i)->data);
	histogram_free(groups);
}
