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

static struct kallsyms *running_kallsyms(struct catalog *catalog)
{
	g_autofree char *path = g_strconcat(catalog->paths->root, "/proc/kallsyms", NULL);

	if (!catalog->running_kallsyms)
		catalog->running_kallsyms = kallsyms_open(catalog->paths->kallsyms ?: path);
	return catalog->running_kallsyms;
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

/* perf keeps a copy for each kernel that it has recorded. */
static struct kallsyms *cached_kallsyms(const struct dso *dso)
{
	struct catalog *catalog = dso->catalog;
	char id[BUILD_ID_TEXT_SIZE];
	g_autofree char *path = NULL;

	if (catalog->paths->kallsyms || catalog->cached_kallsyms)
		return NULL;
	build_id_text(&dso->build_id, id);
	path = g_build_filename(catalog->paths->cache, KERNEL_NAME, id, "kallsyms", NULL);
	catalog->cached_kallsyms = kallsyms_open(path);
	return catalog->cached_kallsyms;
}

static void load_vmlinux(struct dso *dso)
{
	dso->symtab = elf_symbols_read(NULL, dso->debug);
	dso->slide = symtab_address_of(dso->symtab, dso->anchor) - dso->anchor_address;
	if (dso->slide == -dso->anchor_address)
		g_clear_pointer(&dso->symtab, symtab_free);
}

static void load_kernel(struct dso *dso)
{
	const struct search_paths *paths = dso->catalog->paths;
	struct kallsyms *cached, *kallsyms;
	uint64_t anchor;

	if (!dso->anchor || !dso->anchor_address)
		return;
	dso->debug = elf_file_debug_by_id(paths, &dso->build_id);
	if (dso->debug)
		load_vmlinux(dso);
	if (dso->symtab)
		return;

	cached = cached_kallsyms(dso);
	kallsyms = cached ?: running_kallsyms(dso->catalog);
	anchor = kallsyms ? kallsyms_address_of(kallsyms, dso->anchor) : 0;
	if (anchor && (cached || paths->kallsyms || is_running(dso, KERNEL_NOTES, anchor))) {
		dso->kallsyms = kallsyms;
		dso->slide = anchor - dso->anchor_address;
	}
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
	if (running_kallsyms(dso->catalog))
		dso->symtab = kallsyms_take_module(running_kallsyms(dso->catalog), dso->name);
}

void kernel_symbols_load(struct dso *dso)
{
	struct catalog *catalog = dso->catalog;

	if (dso->kind == DSO_KERNEL)
		load_kernel(dso);
	else
		load_module(dso);
	if (dso->symtab || dso->kallsyms || catalog->has_kernel_symbols)
		return;
	if (!dso->anchor_address)
		catalog_complain(catalog,
				 "%s stays unnamed: the recording doesn't say where it was.",
				 dso->name);
	else if (catalog->paths->kallsyms)
		catalog_complain(
			catalog,
			"%s stays unnamed: '%s' has no addresses for it. Copy /proc/kallsyms as root.",
			dso->name, catalog->paths->kallsyms);
	else
		catalog_complain(
			catalog,
			"%s stays unnamed: that build is not running here, or its addresses are hidden from this user. Give --kallsyms a copy of the recording machine's /proc/kallsyms.",
			dso->name);
}
