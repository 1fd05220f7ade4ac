// SPDX-License-Identifier: GPL-2.0
/* "comm;outermost;...;innermost WEIGHT", which flame-graph tools read. */
#include <inttypes.h>

#include "pmureport/formats/formats.h"

/* The format has no escapes, so a name's own semicolons become colons. */
static void append_frame(GString *line, const char *name)
{
	size_t start;

	if (line->len)
		g_string_append_c(line, ';');
	start = line->len;
	g_string_append(line, *name ? name : "[unknown]");
	for (char *semicolon = line->str + start; (semicolon = strchr(semicolon, ';'));)
		*semicolon = ':';
}

/* The sort keys that describe the whole sample come first, as if they were callers. */
static void append_roots(GString *line, GString *label, const struct key_list *keys,
			 const struct trace *trace)
{
	for (size_t i = 0; i < keys->count; i++) {
		if (keys->keys[i]->keeps & KEEP_FUNCTION)
			continue;
		keys->keys[i]->label(g_string_truncate(label, 0), &(struct origin){ trace, NULL });
		append_frame(line, label->str);
	}
}

static void write_profile(const struct profiles *profiles, const struct profile *profile, FILE *out)
{
	const struct settings *settings = profiles->settings;
	g_autoptr(GString) line = g_string_new(NULL);
	g_autoptr(GString) label = g_string_new(NULL);

	for (size_t i = 0; i < profile->traces.bins->len; i++) {
		const struct bin *bin = bin_at(profile->traces.bins, i);
		const struct trace *trace = bin->key;

		append_roots(g_string_truncate(line, 0), label, &settings->keys, trace);
		for (size_t frame = trace->depth; frame--;)
			append_frame(line,
				     catalog_place(profiles->catalog, trace->frames[frame])->name);
		fprintf(out, "%s %" PRIu64 "\n", line->str,
			settings->show_samples ? bin->count : bin->weight);
	}
}

/* Different events' weights can't be added, and the format has room for one. */
void write_folded(const struct profiles *profiles, FILE *out)
{
	g_autofree char *written = NULL;

	for (size_t i = 0; i < profiles->all->len; i++) {
		const struct profile *profile = profile_at(profiles, i);
		g_autofree char *name = profile_name(profile);

		if (!profile->samples)
			continue;
		if (written) {
			notice("these are the stacks of '%s'; --event chooses another, such as '%s'.",
			       written, name);
			return;
		}
		write_profile(profiles, profile, out);
		written = g_steal_pointer(&name);
	}
}
