// SPDX-License-Identifier: GPL-2.0
/*
 * Lines of "ADDRESS TYPE NAME": the kernel's own, sorted, and then the modules', which end with a
 * tab and "[MODULE]". Parsing them all would take longer than a small report, and mapping them
 * would take more memory, so the kernel's are found by bisecting the file.
 */
#include "symbols/kallsyms.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "symbols/ranges.h"

/* The file gives no sizes. This keeps the last function from naming all that lies above it. */
#define FUNCTION_MAX_SIZE (256 << 10)

#define BLOCK_SIZE	1024
#define PAST_THE_KERNEL UINT64_MAX

struct line {
	uint64_t address;
	bool is_function;
	const char *name;
	const char *module; /* NULL for the kernel's own */
};

struct kallsyms {
	FILE *file;
	char *contents; /* behind file, if the real one can't seek */
	char buffer[2 * BLOCK_SIZE];

	size_t block_count;
	uint64_t *block_addresses; /* of each one's first line; 0 until it has been read */
	struct ranges *searched;
	struct symbol found;
	GStringChunk *names;
	GHashTable *modules;

	struct line line; /* the last one read, which points into text */
	char *text;
	size_t text_capacity;
};

static bool next_line(struct kallsyms *kallsyms)
{
	struct line *line = &kallsyms->line;
	const char *type;
	char *rest;

	if (getline(&kallsyms->text, &kallsyms->text_capacity, kallsyms->file) < 0)
		return false;
	line->address = strtoull(g_strchomp(kallsyms->text), &rest, 16);
	rest += *rest == ' ';
	type = strsep(&rest, " ");
	line->name = strsep(&rest, "\t") ?: "";
	line->module = rest;
	line->is_function = line->address && *line->name && *type && strchr("tTwW", *type);
	return true;
}

/* A block's first line is the one after the first line end in it. */
static void seek_block(struct kallsyms *kallsyms, size_t block)
{
	fseeko(kallsyms->file, block * BLOCK_SIZE, SEEK_SET);
	if (block)
		next_line(kallsyms);
}

static uint64_t block_address(struct kallsyms *kallsyms, size_t block)
{
	uint64_t *address = &kallsyms->block_addresses[block];

	if (!*address) {
		seek_block(kallsyms, block);
		*address = next_line(kallsyms) && !kallsyms->line.module ? kallsyms->line.address :
									   PAST_THE_KERNEL;
	}
	return *address;
}

/* The last block that begins below the address, or else the first of all. */
static size_t block_below(struct kallsyms *kallsyms, uint64_t address)
{
	size_t low = 0, high = kallsyms->block_count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (block_address(kallsyms, middle) < address)
			low = middle;
		else
			high = middle;
	}
	return low;
}

/* From the last line at or below the address to the next. Its name is that of its last function. */
static struct range scan_for(struct kallsyms *kallsyms, size_t block, uint64_t address)
{
	const struct line *line = &kallsyms->line;
	g_autoptr(GString) name = g_string_new(NULL);
	struct range range = { .end = PAST_THE_KERNEL };

	for (seek_block(kallsyms, block); next_line(kallsyms) && !line->module;) {
		if (line->address > address) {
			range.end = line->address;
			break;
		}
		if (line->is_function)
			g_string_assign(name, line->name);
		else if (line->address != range.start)
			g_string_truncate(name, 0);
		range.start = line->address;
	}
	range.end = range.start + MIN(range.end - range.start, FUNCTION_MAX_SIZE);
	if (address >= range.end)
		range.end = range.start;
	else if (name->len)
		range.symbol = g_string_chunk_insert(kallsyms->names, name->str);
	return range;
}

static struct range search(struct kallsyms *kallsyms, uint64_t address)
{
	struct range range = scan_for(kallsyms, block_below(kallsyms, address), address);

	/* Data may share a function's address, and follow it across a block's edge. */
	if (!range.symbol)
		range = scan_for(kallsyms, block_below(kallsyms, range.start), address);
	ranges_put(&kallsyms->searched, &range);
	return range;
}

const struct symbol *kallsyms_find(struct kallsyms *kallsyms, uint64_t address)
{
	const struct range *known = ranges_find(kallsyms->searched, address);
	struct range range = known ? *known : search(kallsyms, address);

	kallsyms->found = (struct symbol){ .start = range.start, .name = range.symbol };
	return range.symbol ? &kallsyms->found : NULL;
}

uint64_t kallsyms_address_of(struct kallsyms *kallsyms, const char *name)
{
	for (seek_block(kallsyms, 0); next_line(kallsyms);)
		if (!strcmp(kallsyms->line.name, name))
			return kallsyms->line.address;
	return 0;
}

static void add_module_function(GHashTable *modules, const struct line *line)
{
	struct symtab *symtab = g_hash_table_lookup(modules, line->module);

	if (!symtab) {
		symtab = symtab_new();
		g_hash_table_insert(modules, g_strdup(line->module), symtab);
	}
	symtab_add(symtab, (struct symbol){ line->address, symtab_keep_name(symtab, line->name),
					    FUNCTION_MAX_SIZE, symtab->symbols->len });
}

static void read_modules(struct kallsyms *kallsyms)
{
	kallsyms->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)symtab_free);
	for (seek_block(kallsyms, block_below(kallsyms, PAST_THE_KERNEL)); next_line(kallsyms);)
		if (kallsyms->line.module && kallsyms->line.is_function)
			add_module_function(kallsyms->modules, &kallsyms->line);
}

struct symtab *kallsyms_take_module(struct kallsyms *kallsyms, const char *name)
{
	g_autofree void *key = NULL;
	void *symtab;

	if (!kallsyms->modules)
		read_modules(kallsyms);
	if (!g_hash_table_steal_extended(kallsyms->modules, name, &key, &symtab))
		return NULL;
	symtab_seal(symtab);
	return symtab;
}

/* The one in /proc has no size, and each seek in it makes the kernel format it all again. */
static FILE *open_seekable(const char *path, char **contents, size_t *size)
{
	struct stat status;

	if (!stat(path, &status) && S_ISREG(status.st_mode) && status.st_size) {
		*size = status.st_size;
		return fopen(path, "re");
	}
	return g_file_get_contents(path, contents, size, NULL) ? fmemopen(*contents, *size, "r") :
								 NULL;
}

struct kallsyms *kallsyms_open(const char *path)
{
	g_autofree char *contents = NULL;
	struct kallsyms *kallsyms;
	size_t size;
	FILE *file = open_seekable(path, &contents, &size);

	if (!file)
		return NULL;
	kallsyms = g_new0(struct kallsyms, 1);
	kallsyms->file = file;
	kallsyms->contents = g_steal_pointer(&contents);
	setvbuf(file, kallsyms->buffer, _IOFBF, sizeof(kallsyms->buffer));
	kallsyms->block_count = size / BLOCK_SIZE + 1;
	kallsyms->block_addresses = g_new0(uint64_t, kallsyms->block_count);
	kallsyms->searched = ranges_new();
	kallsyms->names = g_string_chunk_new(4096);
	return kallsyms;
}

void kallsyms_close(struct kallsyms *kallsyms)
{
	fclose(kallsyms->file);
	g_free(kallsyms->contents);
	g_free(kallsyms->block_addresses);
	ranges_release(kallsyms->searched);
	g_string_chunk_free(kallsyms->names);
	g_clear_pointer(&kallsyms->modules, g_hash_table_unref);
	free(kallsyms->text);
	g_free(kallsyms);
}
