// SPDX-License-Identifier: GPL-2.0
#include "symbols/symtab.h"

#include <string.h>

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

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return COMPARE(a->start, b->start) ?: COMPARE(a->rank, b->rank);
}

void symtab_seal(struct symtab *symtab)
{
	const struct symbol *symbols = (struct symbol *)symtab->symbols->data;

	/* The kernel's come sorted, and they are the most. */
	for (size_t i = 1; i < symtab->symbols->len; i++) {
		if (compare_symbols(&symbols[i - 1], &symbols[i]) > 0) {
			g_array_sort(symtab->symbols, compare_symbols);
			return;
		}
	}
}

void *find_floor(const GArray *array, uint64_t address)
{
	size_t size = g_array_get_element_size((GArray *)array);
	size_t low = 0, high = array->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (*(const uint64_t *)(array->data + middle * size) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? array->data + (low - 1) * size : NULL;
}

const struct symbol *symtab_find(const struct symtab *symtab, uint64_t address)
{
	const struct symbol *symbol = find_floor(symtab->symbols, address);

	return symbol && address - symbol->start < symbol->size ? symbol : NULL;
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
