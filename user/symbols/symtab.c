// SPDX-License-Identifier: GPL-2.0
#include "symbols/symtab.h"

#include <string.h>

#define RADIX_BITS 13
#define RADIX	   (1 << RADIX_BITS)

struct symtab *symtab_new(void)
{
	struct symtab *symtab = g_new(struct symtab, 1);

	symtab->symbols = g_array_new(false, false, sizeof(struct symbol));
	symtab->names = g_string_chunk_new(16384);
	return symtab;
}

void symtab_free(struct symtab *symtab)
{
	g_array_unref(symtab->symbols);
	g_string_chunk_free(symtab->names);
	g_free(symtab);
}

void symtab_add(struct symtab *symtab, struct symbol symbol)
{
	g_array_append_val(symtab->symbols, symbol);
}

const char *symtab_keep_name(struct symtab *symtab, const char *name)
{
	return g_string_chunk_insert(symtab->names, name);
}

static size_t digit_of(const struct symbol *symbol, unsigned int shift)
{
	return symbol->start >> shift & (RADIX - 1);
}

static void sort_by_digit(const struct symbol *from, struct symbol *to, size_t count,
			  unsigned int shift)
{
	uint32_t next[RADIX + 1] = {};

	for (size_t i = 0; i < count; i++)
		next[digit_of(&from[i], shift) + 1]++;
	for (size_t digit = 1; digit < RADIX; digit++)
		next[digit] += next[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[next[digit_of(&from[i], shift)]++] = from[i];
}

/* A radix sort: with g_array_sort(), this took a quarter of a small report's time. */
void symtab_seal(struct symtab *symtab)
{
	struct symbol *symbols = (struct symbol *)symtab->symbols->data;
	size_t count = symtab->symbols->len;
	struct symbol *spare = g_new(struct symbol, count);
	uint64_t differing = 0;

	for (size_t i = 1; i < count; i++)
		differing |= symbols[i].start ^ symbols[0].start;
	for (unsigned int shift = 0; shift < 64 && differing >> shift; shift += 2 * RADIX_BITS) {
		sort_by_digit(symbols, spare, count, shift);
		sort_by_digit(spare, symbols, count, MIN(shift + RADIX_BITS, 63));
	}
	g_free(spare);
}

void *find_floor(const GArray *array, uint64_t address)
{
	size_t size = g_array_get_element_size((GArray *)array);
	char *floor = array->data;

	/* In this shape it compiles without the branch that would be mispredicted half the time. */
	for (size_t left = array->len; left > 1; left -= left / 2) {
		char *middle = floor + left / 2 * size;

		floor = *(const uint64_t *)middle <= address ? middle : floor;
	}
	return array->len && *(const uint64_t *)floor <= address ? floor : NULL;
}

/* perf's preferences among aliases, so that both tools use one name. */
static int compare_aliases(const struct symbol *a, const struct symbol *b)
{
	return COMPARE(a->rank, b->rank)				   ?:
		       COMPARE(strspn(b->name, "_"), strspn(a->name, "_")) ?:
		       COMPARE(strlen(a->name), strlen(b->name));
}

const struct symbol *symtab_find(const struct symtab *symtab, uint64_t address)
{
	const struct symbol *first = (struct symbol *)symtab->symbols->data;
	const struct symbol *best = find_floor(symtab->symbols, address);

	if (!best)
		return NULL;
	for (const struct symbol *alias = best; alias > first && alias[-1].start == best->start;
	     alias--)
		if (compare_aliases(alias - 1, best) >= 0)
			best = alias - 1;
	return address - best->start < best->size ? best : NULL;
}

uint64_t symtab_address_of(const struct symtab *symtab, const char *name)
{
	for (size_t i = 0; i < symtab->symbols->len; i++) {
		const struct symbol *symbol = &g_array_index(symtab->symbols, struct symbol, i);

		if (!strcmp(symbol->name, name))
			return symbol->start;
	}
	return 0;
}
