// SPDX-License-Identifier: GPL-2.0
/* "comm;outermost;...;innermost WEIGHT", which flame-graph tools read. */
#include "pmureport/formats/formats.h"
#include "pmureport/printer.h"

struct folder {
	const struct profiles *profiles;
	GString *label;
	struct printer out;
};

static void put_frame(struct printer *out, const char *name, bool is_last)
{
	g_autofree char *copy = strchr(name, ';') ? folded_name(name) : NULL;

	put(out, *name ? copy ?: name : "[unknown]");
	put_char(out, is_last ? ' ' : ';');
}

/* The sort keys that describe the whole sample come first, as if they were callers. */
static void put_roots(struct folder *folder, const struct trace *trace)
{
	const struct key_list *keys = &folder->profiles->settings->keys;

	for (size_t i = 0; i < keys->count; i++) {
		if (keys->keys[i]->keeps & KEEP_FUNCTION)
			continue;
		keys->keys[i]->label(g_string_truncate(folder->label, 0),
				     &(struct origin){ trace, NULL });
		put_frame(&folder->out, folder->label->str, false);
	}
}

static void put_stack(struct folder *folder, const struct bin *bin)
{
	const struct profiles *profiles = folder->profiles;
	const struct trace *trace = bin->key;
	struct printer *out = &folder->out;

	put_roots(folder, trace);
	for (size_t frame = trace->depth; frame--;)
		put_frame(out, catalog_place(profiles->catalog, trace->frames[frame])->name,
			  !frame);
	put_decimal(out, profiles->settings->show_samples ? bin->count : bin->weight, 0, ' ');
	put_char(out, '\n');
}

static void write_profile(const struct profiles *profiles, const struct profile *profile, FILE *out)
{
	g_autoptr(GString) label = g_string_new(NULL);
	struct folder folder = { profiles, label, { .file = out } };

	for (size_t i = 0; i < profile->traces.bins->len; i++)
		put_stack(&folder, bin_at(profile->traces.bins, i));
	printer_flush(&folder.out);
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
