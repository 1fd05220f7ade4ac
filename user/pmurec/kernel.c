// SPDX-License-Identifier: GPL-2.0
/* Where the kernel and its modules lie, found with as little reading as will do. */
#include "pmurec/kernel.h"

#include <fcntl.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "perfdata/running_kernel.h"

/* The kernel's image ends before the modules' area, which starts here at the latest. */
#define KERNEL_IMAGE_LIMIT 0xffffffffc0000000ULL

/* What a record has room for; the image takes two or three pages. */
#define VDSO_MAX_SIZE (60 << 10)

/* /proc/kallsyms is sorted, so _text comes after only the per-CPU symbols. */
static uint64_t find_text_start(void)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	uint64_t address = 0;
	char line[1024];

	if (!symbols)
		return 0;
	while (fgets(line, sizeof(line), symbols)) {
		if (strstr(line, " _text\n")) {
			address = strtoull(line, NULL, 16);
			break;
		}
	}
	fclose(symbols);
	return address;
}

/* A line of modules.dep is "PATH/NAME.ko[.xz]: DEPENDENCIES", where NAME may have - for _. */
static void match_module_file(char *line, struct hsearch_data *by_name)
{
	char name[MODULE_NAME_MAX];
	const char *file = strsep(&line, ":");
	const char *base = basename(file);
	size_t length = 0;
	ENTRY *found;

	for (; base[length] && base[length] != '.' && length < sizeof(name) - 1; length++)
		name[length] = base[length] == '-' ? '_' : base[length];
	name[length] = '\0';
	if (hsearch_r((ENTRY){ .key = name }, FIND, &found, by_name))
		((struct module *)found->data)->file = file;
}

/* The modules' files point into dependencies. */
static void find_module_files(struct module *modules, size_t count, const char *directory,
			      struct buffer *dependencies)
{
	struct hsearch_data by_name = {};
	char path[PATH_MAX];
	ENTRY *entered;

	snprintf(path, sizeof(path), "%s/modules.dep", directory);
	if (!count || buffer_read_file(dependencies, AT_FDCWD, path) ||
	    !hcreate_r(4 * count, &by_name))
		return;
	for (size_t i = 0; i < count; i++)
		hsearch_r((ENTRY){ modules[i].name, &modules[i] }, ENTER, &entered, &by_name);
	for (char *rest = dependencies->data; rest;)
		match_module_file(strsep(&rest, "\n"), &by_name);
	hdestroy_r(&by_name);
}

static struct mapping kernel_mapping(const char *name, uint64_t start, uint64_t end)
{
	return (struct mapping){
		.pid = KERNEL_PID,
		.start = start,
		.length = end - start,
		.protection = PROT_READ | PROT_EXEC,
		.name = name,
	};
}

static void describe_module(struct buffer *records, const struct module *module,
			    const char *directory, bool with_build_id)
{
	char name[PATH_MAX], notes[PATH_MAX];
	struct mapping mapping = kernel_mapping(name, module->start, module->start + module->size);

	if (!module->file)
		snprintf(name, sizeof(name), "[%s]", module->name);
	else if (module->file[0] == '/')
		snprintf(name, sizeof(name), "%s", module->file);
	else
		snprintf(name, sizeof(name), "%s/%s", directory, module->file);

	snprintf(notes, sizeof(notes), MODULE_NOTES_FORMAT, module->name);
	if (with_build_id)
		build_id_from_notes(notes, &mapping.build_id);
	record_put_mapping(records, &mapping);
}

static void describe_modules(struct buffer *records, struct module *modules, size_t count,
			     bool with_build_ids)
{
	struct buffer dependencies = {};
	struct utsname system;
	char directory[sizeof("/lib/modules/") + sizeof(system.release)];

	uname(&system);
	snprintf(directory, sizeof(directory), "/lib/modules/%s", system.release);
	find_module_files(modules, count, directory, &dependencies);

	for (size_t i = 0; i < count; i++)
		describe_module(records, &modules[i], directory, with_build_ids);
	buffer_free(&dependencies);
}

static int compare_starts(const void *left, const void *right)
{
	const struct module *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static void trim_to_code(struct module *modules, size_t count, const struct machine *machine)
{
	for (size_t i = 0; i < machine->module_count; i++) {
		struct module key = { .start = machine->modules[i].start };
		struct module *module = bsearch(&key, modules, count, sizeof(key), compare_starts);

		if (module)
			module->size = machine->modules[i].size;
	}
}

bool kernel_describe(struct buffer *records, const struct machine *machine, bool with_build_ids,
		     bool preload_symbols)
{
	uint64_t text = find_text_start();
	uint64_t end = KERNEL_IMAGE_LIMIT;
	struct buffer list = {};
	struct module *modules;
	struct mapping kernel;
	size_t count;

	list_modules(&list);
	modules = (struct module *)list.data;
	count = list.size / sizeof(*modules);
	if (count) {
		qsort(modules, count, sizeof(*modules), compare_starts);
		trim_to_code(modules, count, machine);
		end = MIN(end, modules[0].start);
	}

	/* perf relocates symbols by the one after the ']', whose address is the offset. */
	kernel = kernel_mapping("[kernel.kallsyms]_text", text, text ? end : 0);
	kernel.offset = text;
	if (with_build_ids)
		build_id_from_notes(KERNEL_NOTES, &kernel.build_id);
	record_put_mapping(records, &kernel);

	describe_modules(records, modules, count, with_build_ids);
	buffer_free(&list);

	/*
	 * perf loads kallsyms at the first address in the kernel proper, and has by then given up
	 * for good on any module that it met earlier and found no file for, as after insmod.
	 * A text poke makes it load them now. This one is past the image, so it changes no code.
	 */
	if (text && preload_symbols)
		record_put_text_poke(records, end - 1);
	return text;
}

void kernel_describe_vdso(struct buffer *records)
{
	size_t size;
	const void *image = own_vdso(&size);

	if (size && size <= VDSO_MAX_SIZE)
		record_put_update(records, PERFDATA_UPDATE_VDSO, FIRST_EVENT_ID, image, size);
}
