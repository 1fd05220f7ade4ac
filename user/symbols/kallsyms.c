// SPDX-License-Identifier: GPL-2.0
#include "symbols/kallsyms.h"

#include <stdio.h>

/* The file gives no sizes. This keeps the last symbol from naming all that lies above it. */
#define FUNCTION_MAX_SIZE (256 << 10)

static struct symtab *table_for(GHashTable *tables, const char *name)
{
	struct symtab *symtab = g_hash_table_lookup(tables, name);

	if (!symtab) {
		symtab = symtab_new();
		g_hash_table_insert(tables, g_strdup(name), symtab);
	}
	return symtab;
}

GHashTable *kallsyms_read(const char *path)
{
	GHashTable *tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						   (GDestroyNotify)symtab_free);
	struct symtab *symtab, *kernel = NULL;
	FILE *file = fopen(path, "re");
	GHashTableIter each;
	char line[1024];

	if (!file)
		return tables;

	/* ADDRESS TYPE NAME, then a tab and [MODULE] unless it is the kernel's own. */
	while (fgets_unlocked(line, sizeof(line), file)) {
		char *type = strchr(line, ' '), *name, *module;
		uint64_t address;

		if (!type || !type[1] || !strchr("tTwW", type[1]) || type[2] != ' ')
			continue;
		address = strtoull(line, NULL, 16);
		if (!address)
			continue;
		module = g_strchomp(type + 3);
		name = strsep(&module, "\t");
		if (!module && !kernel)
			kernel = table_for(tables, KERNEL_NAME);
		symtab = module ? table_for(tables, module) : kernel;
		symtab_add(symtab, (struct symbol){ address, symtab_keep_name(symtab, name),
						    FUNCTION_MAX_SIZE, 0 });
	}
	fclose(file);

	g_hash_table_iter_init(&each, tables);
	while (g_hash_table_iter_next(&each, NULL, (void **)&symtab))
		symtab_seal(symtab);
	return tables;
}
