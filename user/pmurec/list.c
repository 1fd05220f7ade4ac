// SPDX-License-Identifier: GPL-2.0
/* --list: a line for each event, so that it suits grep. */
#include "pmurec/list.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"
#include "events/cpu.h"
#include "syntax/names.h"

#define NAME_WIDTH 44

struct listing {
	char *const *words;
	const char *heading; /* until it has been printed */
	size_t shown;
};

static bool matches(char *const *words, const char *name, const char *description)
{
	for (; words && *words; words++)
		if (!strcasestr(name, *words) && !strcasestr(description, *words) &&
		    fnmatch(*words, name, FNM_CASEFOLD))
			return false;
	return true;
}

static void show(struct listing *listing, const char *name, const char *description,
		 const char *remark)
{
	char line[MESSAGE_MAX];

	if (listing->heading)
		printf("%s%s:\n", listing->shown ? "\n" : "", listing->heading);
	listing->heading = NULL;
	listing->shown++;

	snprintf(line, sizeof(line), "  %-*s %s%s", NAME_WIDTH, name, remark, description);
	for (char *space = strpbrk(line, "\t\n"); space; space = strpbrk(space, "\t\n"))
		*space = ' ';
	print_escaped(stdout, line);
	putchar('\n');
}

static const char *remark_on(const struct named_event *event)
{
	switch (event->cores) {
	case 0:
		return "[not supported] ";
	case PMUSAMP_CORE_PERFORMANCE:
		return "[cpu_core only] ";
	case PMUSAMP_CORE_EFFICIENCY:
		return "[cpu_atom only] ";
	default:
		return "";
	}
}

static void show_source(struct listing *listing, enum event_source source)
{
	size_t count;
	const struct named_event *events = catalog_events(source, &count);

	for (const struct named_event *event = events; count--; event++) {
		/* What cannot be used shows only in a search, and a name only where it counts. */
		if ((!event->cores && !listing->words) ||
		    !matches(listing->words, event->name, event->description ?: "") ||
		    catalog_find(event->name, strlen(event->name)) != event)
			continue;
		show(listing, event->name, event->description ?: "", remark_on(event));
	}
}

int list_events(char *const *words)
{
	static const char *const headings[SOURCE_COUNT] = {
		[SOURCE_PORTABLE] = "Branch and cache events",
		[SOURCE_TABLE] = "The vendor's events, from perf's table",
		[SOURCE_LIBPFM] = "The vendor's events, from libpfm4",
	};
	struct listing listing = { .words = words, .heading = "Generic events" };
	const char *advice = catalog_advice();

	for (const struct builtin_event *event = builtin_events; event->name; event++)
		if (event->description && matches(words, event->name, event->description))
			show(&listing, event->name, event->description, "");
	for (enum event_source source = 0; source < SOURCE_COUNT; source++) {
		listing.heading = headings[source];
		show_source(&listing, source);
	}

	if (flush_standard_output(EXIT_SUCCESS))
		return EXIT_REFUSED;
	if (!listing.shown)
		notice("no event of this CPU (%s) matches.", cpu_identity()->id);
	if (advice)
		notice("%s.", advice);
	return listing.shown ? EXIT_SUCCESS : EXIT_FAILURE;
}
