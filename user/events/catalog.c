// SPDX-License-Identifier: GPL-2.0
#include "events/catalog.h"

#include <string.h>

const struct named_event *catalog_events(enum event_source source, size_t *count)
{
	static void (*const loaders[SOURCE_COUNT])(struct buffer *) = {
		[SOURCE_PORTABLE] = portable_load,
		[SOURCE_TABLE] = table_load,
		[SOURCE_LIBPFM] = libpfm_load,
	};
	static struct buffer events[SOURCE_COUNT];
	static bool loaded[SOURCE_COUNT];

	if (!loaded[source])
		loaders[source](&events[source]);
	loaded[source] = true;
	*count = events[source].size / sizeof(struct named_event);
	return (const struct named_event *)events[source].data;
}

const struct named_event *catalog_find(const char *name, size_t length)
{
	for (enum event_source source = 0; source < SOURCE_COUNT; source++) {
		size_t count;
		const struct named_event *events = catalog_events(source, &count);

		for (size_t i = 0; i < count; i++)
			if (strlen(events[i].name) == length &&
			    !strncasecmp(events[i].name, name, length))
				return &events[i];
	}
	return NULL;
}

const char *catalog_advice(void)
{
	size_t count;

	catalog_events(SOURCE_TABLE, &count);
	if (count)
		return NULL;
	return "perf's table of this CPU's events is not installed: install a recent linux-source package, and run 'make event-tables'";
}
