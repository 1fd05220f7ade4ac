// SPDX-License-Identifier: GPL-2.0
/*
 * Kernel symbols for a recording that doesn't hold its own, such as perf's. Each boot moves the
 * kernel and each module as a whole, so one known address in each gives the distance.
 */
#include "symbols/kernel_symbols.h"

#include <sys/utsname.h>

#include "perfdata/running_kernel.h"
#include "symbols/elf_symbols.h"
#include "symbols/kallsyms.h"

bool is_running_release(const struct description *description)
{
	struct utsname system;

	return !uname(&system) && !g_strcmp0(description->release, system.release);
}

static struct symtab *take_table(GHashTable *tables, const char *name)
{
	g_autofree void *key = NULL;
	void *symtab = NULL;

	g_hash_table_steal_extended(tables, name, &key, &symtab);
	return symtab;
}

static struct symtab *take_running_table(struct dso *dso)
{
	struct catalog *catalog = dso->catalog;
	g_autofree char *path = g_strconcat(catalog->paths->root, "/proc/kallsyms", NULL);

	if (!catalog->running_kernel)
		catalog->running_kernel = kallsyms_read(catalog->paths->kallsyms ?: path);
	return take_table(catalog->running_kernel, dso->name);
}

/* Without a build id, the release is the best evidence; without that, not having moved. */
static bool is_running(const struct dso *dso, const char *notes, uint64_t anchor_now)
{
	const struct description *description = dso->catalog->description;
	struct build_id running = {};

	if (!dso->build_id.size)
		return anchor_now == dso->anchor_address &&
		       (!description->release || is_running_release(description));
	build_id_from_notes(notes, &running);
	return build_ids_equal(&running, &dso->build_id);
}

static struct symtab *read_cached_table(const struct dso *dso)
{
	g_autoptr(GHashTable) tables = NULL;
	char id[BUILD_ID_TEXT_SIZE];
	g_autofree char *path = NULL;

	build_id_text(&dso->build_id, id);
	path = g_build_filename(dso->catalog->paths->cache, KERNEL_NAME, id, "kallsyms", NULL);
	tables = kallsyms_read(path);
	return take_table(tables, KERNEL_NAME);
}

static void load_kernel(struct dso *dso)
{
	const struct search_paths *paths = dso->catalog->paths;
	bool vouched_for = true;
	uint64_t anchor;

	dso->debug = elf_file_debug_by_id(paths, &dso->build_id);
	if (dso->debug)
		dso->symtab = elf_symbols_read(NULL, dso->debug);
	else if (!paths->kallsyms)
		dso->symtab = read_cached_table(dso);
	if (!dso->symtab) {
		dso->symtab = take_running_table(dso);
		vouched_for = paths->kallsyms;
	}
	if (!dso->symtab)
		return;

	anchor = symtab_address_of(dso->symtab, dso->anchor ?: "");
	dso->slide = anchor - dso->anchor_address;
	if (!anchor || !dso->anchor_address ||
	    !(vouched_for || is_running(dso, KERNEL_NOTES, anchor)))
		g_clear_pointer(&dso->symtab, symtab_free);
}

static uint64_t running_module_start(const char *name)
{
	struct buffer list = {};
	uint64_t start = 0;

	list_modules(&list);
	for (size_t at = 0; at < list.size; at += sizeof(struct module)) {
		const struct module *module = (struct module *)(list.data + at);

		if (!strcmp(module->name, name))
			start = module->start;
	}
	buffer_free(&list);
	return start;
}

static void load_module(struct dso *dso)
{
	g_autofree char *name = g_strndup(dso->name + 1, strcspn(dso->name + 1, "]"));
	g_autofree char *notes = g_strdup_printf(MODULE_NOTES_FORMAT, name);

	/* A copy of /proc/kallsyms from the boot that was recorded needs no moving. */
	if (!dso->catalog->paths->kallsyms) {
		uint64_t start = running_module_start(name);

		if (!start || !is_running(dso, notes, start))
			return;
		dso->slide = start - dso->anchor_address;
	}
	dso->symtab = take_running_table(dso);
}

void kernel_symbols_load(struct dso *dso)
{
	if (dso->kind == DSO_KERNEL)
		load_kernel(dso);
	else
		load_module(dso);
	if (!dso->symtab && !dso->catalog->has_kernel_symbols)
		catalog_complain(
			dso->catalog,
			"%s stays unnamed: that build is not running here, or its addresses are hidden from this user. Give --kallsyms a copy of the recording machine's /proc/kallsyms.",
			dso->name);
}
