// SPDX-License-Identifier: GPL-2.0
#include "symbols/dso.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#include "perfdata/running_kernel.h"
#include "symbols/debug_info.h"
#include "symbols/elf_symbols.h"
#include "symbols/jit_map.h"
#include "symbols/kallsyms.h"
#include "symbols/kernel_symbols.h"
#include "util/message.h"

#define MAX_COMPLAINTS 8

static void free_dso(void *data)
{
	struct dso *dso = data;

	g_clear_pointer(&dso->debug_info, debug_info_free);
	g_clear_pointer(&dso->symtab, symtab_free);
	g_hash_table_unref(dso->places);
	elf_end(dso->binary);
	elf_end(dso->debug);
	g_free(dso);
}

void catalog_init(struct catalog *catalog, const struct search_paths *paths,
		  const struct description *description)
{
	*catalog = (struct catalog){
		.paths = paths,
		.description = description,
		.strings = g_string_chunk_new(16384),
		.dsos = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_dso),
		.places = g_ptr_array_new_with_free_func((GDestroyNotify)place_free),
	};
}

void catalog_free(struct catalog *catalog)
{
	g_ptr_array_unref(catalog->places);
	g_hash_table_unref(catalog->dsos);
	g_clear_pointer(&catalog->running_kallsyms, kallsyms_close);
	g_clear_pointer(&catalog->cached_kallsyms, kallsyms_close);
	g_clear_pointer(&catalog->vdso, g_bytes_unref);
	g_string_chunk_free(catalog->strings);
}

void catalog_complain(struct catalog *catalog, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	if (++catalog->complaints <= MAX_COMPLAINTS)
		notice("%s", text);
	else if (catalog->complaints == MAX_COMPLAINTS + 1)
		notice("more files are missing or have changed; their addresses stay unnamed too.");
}

/* "/lib/modules/.../snd-hda.ko.xz" is "[snd_hda]". */
static char *short_name(enum dso_kind kind, const char *path)
{
	const char *base = basename(path);

	if (kind == DSO_MODULE && *path == '[')
		return g_strdup(path);
	if (kind != DSO_MODULE)
		return g_strdup(base);
	return g_strdelimit(g_strdup_printf("[%.*s]", (int)strcspn(base, "."), base), "-", '_');
}

static struct dso *new_dso(struct catalog *catalog, enum dso_kind kind, const char *path)
{
	g_autofree char *name = short_name(kind, path);
	g_autofree char *bracketed = g_strdup_printf(*name == '[' ? "%s" : "[%s]", name);
	struct dso *dso = g_new(struct dso, 1);

	*dso = (struct dso){
		.catalog = catalog,
		.kind = kind,
		.in_kernel = kind == DSO_KERNEL || kind == DSO_MODULE,
		.path = g_string_chunk_insert_const(catalog->strings, path),
		.long_name = intern_printable(catalog->strings, path),
		.name = intern_printable(catalog->strings, name),
		.places = g_hash_table_new(NULL, NULL),
	};
	dso->whole = place_new(dso, 0);
	dso->whole->name = intern_printable(catalog->strings, bracketed);
	return dso;
}

struct dso *catalog_dso(struct catalog *catalog, enum dso_kind kind, const char *path,
			const struct build_id *id)
{
	static const struct build_id none;
	char id_text[BUILD_ID_TEXT_SIZE];
	g_autofree char *key = NULL;
	struct dso *dso;

	if (!id || !id->size)
		id = g_hash_table_lookup(catalog->description->build_ids, path) ?: &none;
	build_id_text(id, id_text);
	key = g_strdup_printf("%d %s %s", kind, id_text, path);

	dso = g_hash_table_lookup(catalog->dsos, key);
	if (!dso) {
		dso = new_dso(catalog, kind, path);
		dso->build_id = *id;
		g_hash_table_insert(catalog->dsos, g_steal_pointer(&key), dso);
	}
	return dso;
}

static void explain_missing_file(struct dso *dso, const char *path)
{
	char id[BUILD_ID_TEXT_SIZE];

	build_id_text(&dso->build_id, id);
	if (access(path, R_OK))
		catalog_complain(dso->catalog,
				 "cannot read '%s', so its addresses stay unnamed: %s.", path,
				 strerror(errno));
	else if (dso->build_id.size)
		catalog_complain(
			dso->catalog,
			"'%s' has changed since the recording, so its addresses stay unnamed. --symfs can point at a copy with the build id %s.",
			path, id);
}

static Elf *open_binary(struct dso *dso)
{
	const struct search_paths *paths = dso->catalog->paths;
	g_autofree char *path = g_strconcat(paths->root, dso->path, NULL);
	Elf *binary = elf_file_open(path, &dso->build_id) ?:
			      elf_file_from_cache(paths, &dso->build_id, "elf");

	if (!binary)
		explain_missing_file(dso, path);
	return binary;
}

static Elf *open_vdso(struct dso *dso)
{
	struct catalog *catalog = dso->catalog;
	Elf *cached = elf_file_from_cache(catalog->paths, &dso->build_id, "vdso");
	const void *image;
	size_t size;

	if (cached)
		return cached;
	if (!catalog->vdso && (dso->build_id.size || is_running_release(catalog->description))) {
		image = own_vdso(&size);
		catalog->vdso = g_bytes_new(image, size);
	}
	if (!catalog->vdso)
		return NULL;
	image = g_bytes_get_data(catalog->vdso, &size);
	return elf_file_from_image((void *)image, size, &dso->build_id);
}

static void load(struct dso *dso)
{
	const struct search_paths *paths = dso->catalog->paths;
	g_autofree char *path = NULL;

	dso->loaded = true;
	switch (dso->kind) {
	case DSO_FILE:
	case DSO_VDSO:
		dso->binary = dso->kind == DSO_FILE ? open_binary(dso) : open_vdso(dso);
		if (!dso->binary)
			break;
		dso->debug = elf_file_debug_of(paths, dso->binary, dso->path);
		dso->symtab = elf_symbols_read(dso->binary, dso->debug);
		break;
	case DSO_JIT:
		path = g_strconcat(paths->root, dso->path, NULL);
		dso->symtab = jit_map_read(path);
		break;
	case DSO_KERNEL:
	case DSO_MODULE:
		kernel_symbols_load(dso);
		break;
	case DSO_NONE:
		break;
	}
}

bool dso_address(struct dso *dso, uint64_t offset, uint64_t *address)
{
	if (!dso->loaded)
		load(dso);
	if (!dso->binary) {
		*address = offset + dso->slide;
		return dso->symtab || dso->kallsyms;
	}
	if (!segment_holds(&dso->segment, offset) &&
	    !elf_file_segment(dso->binary, offset, &dso->segment))
		return false;
	*address = offset - dso->segment.p_offset + dso->segment.p_vaddr;
	return true;
}

const char *dso_symbol(struct dso *dso, uint64_t offset, uint64_t *start)
{
	const struct symbol *symbol;
	uint64_t address;

	if (!dso_address(dso, offset, &address))
		return NULL;
	symbol = dso->kallsyms ? kallsyms_find(dso->kallsyms, address) :
				 symtab_find(dso->symtab, address);
	if (!symbol)
		return NULL;
	*start = offset - (address - symbol->start);
	return symbol->name;
}
