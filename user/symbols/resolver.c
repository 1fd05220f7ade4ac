// SPDX-License-Identifier: GPL-2.0
#include "symbols/resolver.h"

#include <stdio.h>

#include "symbols/kallsyms.h"

#define UNKNOWN_NAME "[unknown]"

/* Whatever the cache holds for these ranges no longer counts. */
static struct ranges *renew(struct resolver *resolver, struct ranges *ranges)
{
	ranges->version = ++resolver->last_version;
	return ranges;
}

static void free_process(void *data)
{
	struct process *process = data;

	ranges_release(process->mappings);
	g_clear_pointer(&process->before_exec, ranges_release);
	g_free(process);
}

void resolver_init(struct resolver *resolver, const struct search_paths *paths,
		   const struct description *description)
{
	struct catalog *catalog = &resolver->catalog;

	*resolver = (struct resolver){
		.threads = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.processes = g_hash_table_new_full(NULL, NULL, NULL, free_process),
		.kernel_mappings = ranges_new(),
		.kernel_symbols = ranges_new(),
		.cache = g_new0(struct resolved, 1 << RESOLVER_CACHE_BITS),
	};
	renew(resolver, resolver->kernel_mappings);
	catalog_init(catalog, paths, description);
	resolver->unknown_user = catalog_dso(catalog, DSO_NONE, UNKNOWN_NAME, NULL)->whole;
	resolver->unknown_kernel = catalog_dso(catalog, DSO_MODULE, UNKNOWN_NAME, NULL)->whole;
	resolver->unknown_kernel->dso->loaded = true;
}

void resolver_free(struct resolver *resolver)
{
	g_hash_table_unref(resolver->threads);
	g_hash_table_unref(resolver->processes);
	ranges_release(resolver->kernel_mappings);
	ranges_release(resolver->kernel_symbols);
	g_free(resolver->cache);
	catalog_free(&resolver->catalog);
}

static struct process *process_of(struct resolver *resolver, uint32_t pid)
{
	struct process *process = g_hash_table_lookup(resolver->processes, GSIZE_TO_POINTER(pid));

	if (!process) {
		process = g_new0(struct process, 1);
		process->mappings = renew(resolver, ranges_new());
		g_hash_table_insert(resolver->processes, GSIZE_TO_POINTER(pid), process);
	}
	return process;
}

struct thread *resolver_thread(struct resolver *resolver, uint32_t pid, uint32_t tid)
{
	struct thread *thread = g_hash_table_lookup(resolver->threads, GSIZE_TO_POINTER(tid));
	char name[sizeof(":-2147483648")];

	if (thread && thread->pid == pid)
		return thread;
	if (!thread) {
		thread = g_new(struct thread, 1);
		snprintf(name, sizeof(name), ":%d", (int32_t)tid);
		thread->comm = intern_printable(resolver->catalog.strings, tid ? name : "swapper");
		g_hash_table_insert(resolver->threads, GSIZE_TO_POINTER(tid), thread);
	}
	thread->pid = pid;
	thread->process = process_of(resolver, pid);
	return thread;
}

static void apply_comm(struct resolver *resolver, const struct change *change)
{
	struct thread *thread = resolver_thread(resolver, change->pid, change->tid);
	g_autofree char *name = g_strndup(change->name, NAME_MAX);

	thread->comm = intern_printable(resolver->catalog.strings, name);
}

static void apply_exec(struct resolver *resolver, struct process *process)
{
	g_clear_pointer(&process->before_exec, ranges_release);
	process->before_exec = process->mappings;
	process->mappings = renew(resolver, ranges_new());
}

static void apply_fork(struct resolver *resolver, const struct change *change)
{
	const struct thread *parent = resolver_thread(resolver, change->parent_pid,
						      change->parent_tid);
	struct thread *child = resolver_thread(resolver, change->pid, change->tid);

	child->comm = parent->comm;
	if (change->inherits_mappings && child->process != parent->process) {
		g_clear_pointer(&child->process->before_exec, ranges_release);
		ranges_release(child->process->mappings);
		child->process->mappings = ranges_share(parent->process->mappings);
	}
}

static struct range range_of(const struct mapping *mapping)
{
	return (struct range){
		.start = mapping->start,
		.end = mapping->start + MIN(mapping->length, UINT64_MAX - mapping->start),
		.offset = mapping->start,
	};
}

static void put_mapping(struct resolver *resolver, struct ranges **mappings,
			const struct mapping *mapping, struct dso *dso)
{
	struct range range = range_of(mapping);

	range.dso = dso;
	if (dso->kind == DSO_FILE)
		range.offset = mapping->offset;
	else if (dso->kind == DSO_VDSO)
		range.offset = 0;
	if (ranges_put(mappings, &range))
		renew(resolver, *mappings);
}

static bool is_anonymous(const char *name)
{
	static const char *const prefixes[] = {
		"//anon", "[anon",	    "[heap]",  "[stack",
		"/SYSV",  "/anon_hugepage", "/memfd:", "/dev/zero"
	};

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (g_str_has_prefix(name, prefixes[i]))
			return true;
	return false;
}

static void apply_user_mapping(struct resolver *resolver, const struct mapping *mapping)
{
	char jit_map[sizeof("/tmp/perf-4294967295.map")];
	enum dso_kind kind = DSO_NONE;
	const char *path = mapping->name;

	if (is_anonymous(path)) {
		snprintf(jit_map, sizeof(jit_map), "/tmp/perf-%u.map", mapping->pid);
		path = jit_map;
		kind = DSO_JIT;
	} else if (*path == '/') {
		kind = DSO_FILE;
	} else if (!strcmp(path, "[vdso]") && mapping->start > UINT32_MAX) {
		/* A 32-bit process has another, of which we have no copy. */
		kind = DSO_VDSO;
	}
	put_mapping(resolver, &process_of(resolver, mapping->pid)->mappings, mapping,
		    catalog_dso(&resolver->catalog, kind, path, &mapping->build_id));
}

/* A module that is loaded again may lie elsewhere, and its symbols move along. */
static void move_module(struct dso *module, uint64_t start)
{
	if (start == module->anchor_address)
		return;
	if (module->loaded)
		module->slide -= start - module->anchor_address;
	module->anchor_address = start;
	g_hash_table_remove_all(module->places);
}

static void apply_kernel_mapping(struct resolver *resolver, const struct mapping *mapping)
{
	struct catalog *catalog = &resolver->catalog;
	struct dso *dso;

	if (g_str_has_prefix(mapping->name, KERNEL_NAME)) {
		dso = catalog_dso(catalog, DSO_KERNEL, KERNEL_NAME, &mapping->build_id);
		dso->anchor = g_string_chunk_insert_const(catalog->strings,
							  mapping->name + strlen(KERNEL_NAME));
		dso->anchor_address = mapping->offset;
	} else {
		dso = catalog_dso(catalog, DSO_MODULE, mapping->name, &mapping->build_id);
		move_module(dso, mapping->start);
	}
	put_mapping(resolver, &resolver->kernel_mappings, mapping, dso);
}

static void apply_kernel_symbol(struct resolver *resolver, const struct mapping *symbol)
{
	struct catalog *catalog = &resolver->catalog;
	const char *module = strchrnul(symbol->name, ' ');
	g_autofree char *name = g_strndup(symbol->name, module - symbol->name);
	struct dso *dso = *module ? catalog_dso(catalog, DSO_MODULE, module + 1, NULL) :
				    catalog_dso(catalog, DSO_KERNEL, KERNEL_NAME, NULL);
	const struct range *mapping = ranges_find(resolver->kernel_mappings, symbol->start);
	const struct range *old = ranges_find(resolver->kernel_symbols, symbol->start);
	struct range range = range_of(symbol);

	/* The mapping's dso is the one with the path and the build id. */
	if (mapping && mapping->dso->name == dso->name)
		dso = mapping->dso;
	range.function = place_of_symbol(dso, symbol->start, name);
	if (old && !memcmp(old, &range, sizeof(range)))
		return;
	if (ranges_put(&resolver->kernel_symbols, &range))
		renew(resolver, resolver->kernel_mappings);
}

void resolver_apply(struct resolver *resolver, const struct change *change)
{
	struct catalog *catalog = &resolver->catalog;

	switch (change->kind) {
	case CHANGE_EXEC:
		apply_exec(resolver, process_of(resolver, change->pid));
		apply_comm(resolver, change);
		break;
	case CHANGE_COMM:
		apply_comm(resolver, change);
		break;
	case CHANGE_FORK:
		apply_fork(resolver, change);
		break;
	case CHANGE_USER_MAPPING:
		apply_user_mapping(resolver, &change->mapping);
		break;
	case CHANGE_KERNEL_MAPPING:
		apply_kernel_mapping(resolver, &change->mapping);
		break;
	case CHANGE_KERNEL_SYMBOL:
		catalog->has_kernel_symbols |= catalog->description->by_pmurec;
		apply_kernel_symbol(resolver, &change->mapping);
		break;
	case CHANGE_VDSO:
		if (!catalog->vdso)
			catalog->vdso = g_bytes_new(change->image.at, change->image.left);
		break;
	case CHANGE_EXIT: /* samples of its last moments follow */
	case CHANGE_NONE:
		break;
	}
}

static struct place *place_in_mapping(const struct range *mapping, uint64_t address)
{
	return place_at(mapping->dso, address - mapping->start + mapping->offset);
}

struct place *resolver_search_user(struct resolver *resolver, const struct process *process,
				   uint64_t address, struct resolved *slot)
{
	const struct range *mapping = ranges_find(process->mappings, address);

	if (mapping) {
		*slot = (struct resolved){ process->mappings->version, address,
					   place_in_mapping(mapping, address) };
		return slot->place;
	}
	mapping = process->before_exec ? ranges_find(process->before_exec, address) : NULL;
	return mapping ? place_in_mapping(mapping, address) : resolver->unknown_user;
}

struct place *resolver_search_kernel(struct resolver *resolver, uint64_t address,
				     struct resolved *slot)
{
	const struct range *symbol = ranges_find(resolver->kernel_symbols, address);
	struct place *place;

	if (symbol) {
		place = place_within(symbol->function, address);
	} else {
		const struct range *mapping = ranges_find(resolver->kernel_mappings, address);

		if (!mapping)
			return resolver->unknown_kernel;
		/* Its name may yet come, so this is not for the cache. */
		if (resolver->catalog.has_kernel_symbols)
			return place_within(mapping->dso->whole, address);
		place = place_in_mapping(mapping, address);
	}
	*slot = (struct resolved){ resolver->kernel_mappings->version, address, place };
	return place;
}
