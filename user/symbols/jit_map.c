// SPDX-License-Identifier: GPL-2.0
/* The file in which a JIT compiler names its code: lines of "START SIZE NAME", in hexadecimal. */
#include "symbols/jit_map.h"

#include <errno.h>

#include "symbols/elf_file.h"
#include "symbols/ranges.h"
#include "util/message.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool take_hex(char **text, uint64_t *value)
{
	*text += strspn(*text, " \t");
	if (!g_ascii_isxdigit(**text))
		return false;
	errno = 0;
	*value = strtoull(*text, text, 16);
	return !errno && g_ascii_isspace(**text);
}

/* Code is compiled anew at old addresses, so a later line replaces what it overlaps. */
static bool add_line(struct symtab *symtab, struct ranges **code, char *line)
{
	uint64_t start, size;

	if (g_str_has_prefix(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	if (!*g_strchomp(line))
		return true;
	if (strchr(line, '\r') || !take_hex(&line, &start) || !take_hex(&line, &size))
		return false;
	ranges_put(code, &(struct range){ start, start + MIN(size, UINT32_MAX),
					  .symbol = symtab_keep_name(symtab, g_strchug(line)) });
	return true;
}

static gboolean add_symbol(void *key G_GNUC_UNUSED, void *value, void *symtab)
{
	const struct range *range = value;

	symtab_add(symtab,
		   (struct symbol){ range->start, range->symbol, range->end - range->start, 0 });
	return false;
}

struct symtab *jit_map_read(const char *path)
{
	uint32_t number = 0, bad_lines = 0, first_bad = 0;
	int fd = open_regular_file(path);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	char *line = NULL;
	struct symtab *symtab;
	struct ranges *code;
	size_t capacity = 0;
	ssize_t length;

	if (!file) {
		if (errno != ENOENT)
			notice("cannot read '%s': %s.", path, strerror(errno));
		return NULL;
	}
	symtab = symtab_new();
	code = ranges_new();
	while ((length = getline(&line, &capacity, file)) > 0) {
		number++;
		if ((memchr(line, '\0', length) || !add_line(symtab, &code, line)) && !bad_lines++)
			first_bad = number;
	}
	free(line);
	fclose(file);

	if (bad_lines)
		notice("'%s': line %u is not 'START SIZE NAME', in hexadecimal and UTF-8. Lines passed over: %u.",
		       path, first_bad, bad_lines);
	g_tree_foreach(code->tree, add_symbol, symtab);
	ranges_release(code);
	return symtab;
}
