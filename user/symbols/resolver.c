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
		process = g_new(struct process, 1);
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

/* An exec keeps the mappings: until it returns, call chains still lead into the old program. */
static void apply_comm(struct resolver *resolver, const struct change *change)
{
	struct thread *thread = resolver_thread(resolver, change->pid, change->tid);
	g_autofree char *name = g_strndup(change->name, NAME_MAX);

	thread->comm = intern_printable(resolver->catalog.strings, name);
}

static void apply_fork(struct resolver *resolver, const struct change *change)
{
	const struct thread *parent = resolver_thread(resolver, change->parent_pid,
						      change->parent_tid);
	struct thread *child = resolver_thread(resolver, change->pid, change->tid);

	child->comm = parent->comm;
	if (change->inherits_mappings && child->process != parent->process) {
		ranges_release(child->process->mappings);
		child->process->mappings = ranges_share(parent->process->mappings);
	}
}

static struct range range_of(const struct mapping *mapping, struct dso *dso)
{
	bool in_file = dso->kind == DSO_FILE;

	return (struct range){
		.start = mapping->start,
		.end = mapping->start + MIN(mapping->length, UINT64_MAX - mapping->start),
		.offset = in_file		? mapping->offset :
			  dso->kind == DSO_VDSO ? 0 :
						  mapping->start,
		.dso = dso,
	};
}

static void put_mapping(struct resolver *resolver, struct ranges **mappings,
			const struct mapping *mapping, struct dso *dso)
{
	struct range range = range_of(mapping, dso);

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
		/* A module that is loaded again lies elsewhere, and its symbols move along. */
		if (dso->loaded)
			dso->slide -= mapping->start - dso->anchor_address;
		dso->anchor_address = mapping->start;
		g_hash_table_remove_all(dso->places);
	}
	put_mapping(resolver, &resolver->kernel_mappings, mapping, dso);
}

/* The dso in a symbol's range is for when no mapping of that name covers it. */
static void apply_kernel_symbol(struct resolver *resolver, const struct mapping *symbol)
{
	struct catalog *catalog = &resolver->catalog;
	const char *module = strchrnul(symbol->name, ' ');
	g_autofree char *name = g_strndup(symbol->name, module - symbol->name);
	struct dso *dso = *module ? catalog_dso(catalog, DSO_MODULE, module + 1, NULL) :
				    catalog_dso(catalog, DSO_KERNEL, KERNEL_NAME, NULL);
	const struct range *mapping = ranges_find(resolver->kernel_mappings, symbol->start);
	const struct range *old = ranges_find(resolver->kernel_symbols, symbol->start);
	struct range range;

	if (mapping && mapping->dso->name == dso->name)
		dso = mapping->dso;
	range = range_of(symbol, dso);
	range.symbol = g_string_chunk_insert_const(catalog->strings, name);
	if (old && !memcmp(old, &range, sizeof(range)))
		return;

	if (ranges_put(&resolver->kernel_symbols, &range)) {
		g_hash_table_remove_all(dso->places);
		renew(resolver, resolver->kernel_mappings);
	}
}

void resolver_apply(struct resolver *resolver, const struct change *change)
{
	struct catalog *catalog = &resolver->catalog;

	switch (change->kind) {
	case CHANGE_COMM:
	case CHANGE_EXEC:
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

struct place *resolver_search(struct resolver *resolver, const struct ranges *mappings,
			      uint64_t address, struct resolved *slot)
{
	bool kernel = mappings == resolver->kernel_mappings;
	const struct range *range = kernel ? ranges_find(resolver->kernel_symbols, address) : NULL;
	struct place *place;

	range = range ?: ranges_find(mappings, address);
	if (!range)
		return kernel ? resolver->unknown_kernel : resolver->unknown_user;

	if (range->symbol)
		place = dso_place_in(range->dso, address, range->symbol, range->start);
	else if (kernel && resolver->catalog.has_kernel_symbols)
		/* Its name may yet come, so this is not for the cache. */
		return dso_place_in(range->dso, address, NULL, 0);
	else
		place = dso_place(range->dso, address - range->start + range->offset);

	*slot = (struct resolved){ mappings->version, address, place };
	return place;
}
