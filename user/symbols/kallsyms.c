// SPDX-License-Identifier: GPL-2.0
/*
 * Lines of "ADDRESS TYPE NAME": the kernel's own, sorted, and then the modules', which end with a
 * tab and "[MODULE]". Parsing them all would take longer than a small report, so the kernel's
 * are searched where they lie.
 */
#include "symbols/kallsyms.h"

#include <string.h>

/* The file gives no sizes. This keeps the last function from naming all that lies above it. */
#define FUNCTION_MAX_SIZE (256 << 10)

#define SYMBOL_NAME_MAX 512

struct kallsyms {
	GBytes *contents;
	const char *start;
	const char *end;
	GHashTable *modules;

	struct symbol found;
	char name[SYMBOL_NAME_MAX];
};

struct line {
	const char *start;
	const char *end;
	uint64_t address;
	const char *name;
	const char *tab; /* NULL for the kernel's own */
};

/* The line that holds the byte. */
static struct line line_at(const struct kallsyms *kallsyms, const char *byte)
{
	const char *before = memrchr(kallsyms->start, '\n', byte - kallsyms->start);
	struct line line = { .start = before ? before + 1 : kallsyms->start };
	const char *at = line.start;

	line.end = memchr(byte, '\n', kallsyms->end - byte) ?: kallsyms->end;
	for (; at < line.end && *at != ' '; at++)
		line.address = line.address << 4 | ((*at & 0xf) + (*at > '9' ? 9 : 0));
	line.name = line.end - at > 3 ? at + 3 : line.end;
	if (line.end > line.name && line.end[-1] == ']')
		line.tab = memchr(line.name, '\t', line.end - line.name);
	return line;
}

static bool is_function(const struct line *line)
{
	char type = line->name < line->end ? g_ascii_tolower(line->name[-2]) : '?';

	return line->address && (type == 't' || type == 'w');
}

static const char *copy_word(struct kallsyms *kallsyms, const char *start, const char *end)
{
	*(char *)mempcpy(kallsyms->name, start, MIN(end - start, SYMBOL_NAME_MAX - 1)) = '\0';
	return g_strchomp(kallsyms->name);
}

/* Where the kernel's own lines at or below the address end. */
static const char *end_of_lines_up_to(const struct kallsyms *kallsyms, uint64_t address)
{
	const char *low = kallsyms->start, *high = kallsyms->end;

	while (low < high) {
		struct line line = line_at(kallsyms, low + (high - low) / 2);

		if (line.tab || line.address > address)
			high = line.start;
		else
			low = MIN(line.end + 1, kallsyms->end);
	}
	return low;
}

const struct symbol *kallsyms_find(struct kallsyms *kallsyms, uint64_t address)
{
	const char *end = end_of_lines_up_to(kallsyms, address);
	struct line line;

	/* Data may share a function's address, and follow it. */
	for (uint64_t nearest = 0; end > kallsyms->start; end = line.start) {
		line = line_at(kallsyms, end - 1);
		if (line.address < nearest || address - line.address >= FUNCTION_MAX_SIZE)
			break;
		if (is_function(&line)) {
			kallsyms->found.start = line.address;
			kallsyms->found.name = copy_word(kallsyms, line.name, line.end);
			return &kallsyms->found;
		}
		nearest = line.address;
	}
	return NULL;
}

uint64_t kallsyms_address_of(const struct kallsyms *kallsyms, const char *name)
{
	g_autofree char *tail = g_strconcat(" ", name, "\n", NULL);
	const char *found = memmem(kallsyms->start, kallsyms->end - kallsyms->start, tail,
				   strlen(tail));

	return found ? line_at(kallsyms, found).address : 0;
}

static void add_module_line(struct kallsyms *kallsyms, const struct line *line)
{
	const char *module = copy_word(kallsyms, line->tab + 1, line->end);
	struct symtab *symtab = g_hash_table_lookup(kallsyms->modules, module);
	const char *name;

	if (!symtab) {
		symtab = symtab_new();
		g_hash_table_insert(kallsyms->modules, g_strdup(module), symtab);
	}
	name = symtab_keep_name(symtab, copy_word(kallsyms, line->name, line->tab));
	symtab_add(symtab,
		   (struct symbol){ line->address, name, FUNCTION_MAX_SIZE, symtab->symbols->len });
}

static void read_modules(struct kallsyms *kallsyms)
{
	struct line line;

	kallsyms->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						  (GDestroyNotify)symtab_free);
	for (const char *at = end_of_lines_up_to(kallsyms, UINT64_MAX); at < kallsyms->end;
	     at = line.end + 1) {
		line = line_at(kallsyms, at);
		if (line.tab && is_function(&line))
			add_module_line(kallsyms, &line);
	}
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

/* The one in /proc has no size, and can't be mapped. */
static GBytes *contents_of(const char *path)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
	size_t size;
	char *text;

	if (file && g_mapped_file_get_length(file))
		return g_mapped_file_get_bytes(file);
	if (!g_file_get_contents(path, &text, &size, NULL))
		return NULL;
	return g_bytes_new_take(text, size);
}

struct kallsyms *kallsyms_open(const char *path)
{
	GBytes *contents = contents_of(path);
	struct kallsyms *kallsyms;
	size_t size;

	if (!contents)
		return NULL;
	kallsyms = g_new0(struct kallsyms, 1);
	kallsyms->contents = contents;
	kallsyms->start = g_bytes_get_data(contents, &size) ?: "";
	kallsyms->end = kallsyms->start + size;
	return kallsyms;
}

void kallsyms_close(struct kallsyms *kallsyms)
{
	g_clear_pointer(&kallsyms->modules, g_hash_table_unref);
	g_bytes_unref(kallsyms->contents);
	g_free(kallsyms);
}
