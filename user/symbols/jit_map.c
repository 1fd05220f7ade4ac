// SPDX-License-Identifier: GPL-2.0
/* The file in which a JIT compiler names its code: lines of "START SIZE NAME", in hexadecimal. */
#include "symbols/jit_map.h"

#include <errno.h>

#include "symbols/elf_file.h"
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

/* Code is compiled anew at old addresses, so a later line outranks an earlier one. */
static bool add_line(struct symtab *symtab, char *line, uint32_t number)
{
	uint64_t start, size;

	if (g_str_has_prefix(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	if (!*g_strchomp(line))
		return true;
	if (!take_hex(&line, &start) || !take_hex(&line, &size))
		return false;
	if (size)
		symtab_add(symtab,
			   (struct symbol){ start, symtab_keep_name(symtab, g_strchug(line)),
					    MIN(size, UINT32_MAX), number });
	return true;
}

struct symtab *jit_map_read(const char *path)
{
	uint32_t number = 0, bad_lines = 0, first_bad = 0;
	int fd = open_regular_file(path);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	g_autofree char *line = NULL;
	struct symtab *symtab;
	size_t capacity = 0;
	ssize_t length;

	if (!file) {
		if (errno != ENOENT)
			notice("cannot read '%s': %s.", path, strerror(errno));
		return NULL;
	}
	symtab = symtab_new();
	while ((length = getline(&line, &capacity, file)) > 0) {
		number++;
		if ((memchr(line, '\0', length) || !add_line(symtab, line, number)) && !bad_lines++)
			first_bad = number;
	}
	fclose(file);

	if (bad_lines)
		notice("'%s': line %u is not 'START SIZE NAME', in hexadecimal and UTF-8. Lines passed over: %u.",
		       path, first_bad, bad_lines);
	symtab_seal(symtab);
	return symtab;
}
