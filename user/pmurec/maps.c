// SPDX-License-Identifier: GPL-2.0
#include "pmurec/maps.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* START-END rwxp OFFSET MAJOR:MINOR INODE NAME */
static bool parse_line(char *line, uint32_t protection, struct mapping *mapping)
{
	char *at = strchr(line, ' ');

	if (!at)
		return false;
	mapping->protection = (at[1] == 'r' ? PROT_READ : 0) | (at[2] == 'w' ? PROT_WRITE : 0) |
			      (at[3] == 'x' ? PROT_EXEC : 0);
	if (protection & ~mapping->protection)
		return false;

	mapping->flags = at[4] == 's' ? MAP_SHARED : MAP_PRIVATE;
	mapping->start = strtoull(line, &line, 16);
	mapping->length = strtoull(line + 1, NULL, 16) - mapping->start;
	mapping->offset = strtoull(at + 5, &at, 16);
	mapping->major = strtoul(at, &at, 16);
	mapping->minor = strtoul(at + 1, &at, 16);
	mapping->inode = strtoull(at, &at, 10);
	at += strspn(at, " ");
	mapping->name = *at ? at : "//anon";
	mapping->build_id = (struct build_id){};
	return true;
}

bool maps_next(char **text, uint32_t protection, struct mapping *mapping)
{
	while (*text)
		if (parse_line(strsep(text, "\n"), protection, mapping))
			return true;
	return false;
}
