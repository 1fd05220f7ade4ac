// SPDX-License-Identifier: GPL-2.0
/*
 * perf's names, from the tables that scripts/event-tables makes of its pmu-events files.
 * mapfile.csv is perf's own, and names each CPU's table. A table has a line for each event and
 * type of core, sorted by name, with these fields between tabs:
 *
 *	name, cpu|cpu_core|cpu_atom, event, umask, cmask, inv, edge, any, needs a register, description
 */
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/cpu.h"

static int read_file(struct buffer *text, const char *name, const char *suffix)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s%s", secure_getenv("PMUSAMP_EVENTS") ?: EVENT_TABLES,
		 name, suffix);
	return buffer_read_file(text, AT_FDCWD, path);
}

/* Most patterns leave out the stepping. */
static bool matches_cpu(const char *pattern)
{
	char whole[256];
	regex_t regex;
	bool matches;

	snprintf(whole, sizeof(whole), "^(%s)(-[0-9A-F]+)?$", pattern);
	if (regcomp(&regex, whole, REG_EXTENDED | REG_NOSUB))
		return false;
	matches = !regexec(&regex, cpu_identity()->id, 0, NULL, 0);
	regfree(&regex);
	return matches;
}

/* A line of the map is PATTERN,VERSION,TABLE,TYPE. */
static const char *find_table(char *map)
{
	while (map) {
		char *line = strsep(&map, "\n");
		const char *pattern = strsep(&line, ",");

		if (strsep(&line, ",") && line && matches_cpu(pattern))
			return strsep(&line, ",");
	}
	return NULL;
}

static const char *next_field(char **line)
{
	return strsep(line, "\t") ?: "";
}

static uint64_t next_number(char **line)
{
	return strtoull(next_field(line), NULL, 0);
}

static uint32_t cores_of(const char *unit)
{
	if (!strcmp(unit, "cpu_core"))
		return PMUSAMP_CORE_PERFORMANCE;
	return strcmp(unit, "cpu_atom") ? BOTH_CORES : PMUSAMP_CORE_EFFICIENCY;
}

static void read_encoding(char *line, struct named_event *event)
{
	static const uint64_t fields[] = { CONFIG_AMD_EVENT, CONFIG_UMASK, CONFIG_CMASK,
					   CONFIG_INV,	     CONFIG_EDGE,  CONFIG_ANY_THREAD };
	uint32_t cores = cores_of(next_field(&line));
	bool needs_register, fits = true;
	uint64_t config = 0;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		uint64_t value = next_number(&line);

		config |= config_field(fields[i], value);
		fits &= value <= config_field_max(fields[i]);
	}
	needs_register = next_number(&line);

	/* What is left of a wider unit mask would be another event's. */
	if (fits)
		named_event_encode(event, cores, config, needs_register);
	else
		event->refusal = "it needs the wider unit mask of Lunar Lake and later CPUs";
	if (!event->description || cores & PMUSAMP_CORE_PERFORMANCE)
		event->description = next_field(&line);
}

void table_load(struct buffer *events)
{
	static struct buffer table;
	struct named_event *event = NULL;
	struct buffer map = {};
	const char *name = read_file(&map, "mapfile", ".csv") ? NULL : find_table(map.data);
	char *rest = name && !read_file(&table, name, ".tsv") ? table.data : NULL;

	buffer_free(&map);
	while (rest) {
		char *line = strsep(&rest, "\n");

		name = next_field(&line);
		if (!line)
			continue;
		if (!event || strcmp(event->name, name) != 0) {
			buffer_put(events, &(struct named_event){ .name = name }, sizeof(*event));
			event = (struct named_event *)(events->data + events->size) - 1;
		}
		read_encoding(line, event);
	}
}
