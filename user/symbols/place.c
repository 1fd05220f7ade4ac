// SPDX-License-Identifier: GPL-2.0
#include "symbols/place.h"

#include <libiberty/demangle.h>

#include "symbols/dso.h"

struct place *place_new(struct dso *dso, uint64_t offset)
{
	struct place *place = g_new(struct place, 1);
	GPtrArray *places = dso->catalog->places;

	*place = (struct place){
		.dso = dso, .offset = offset, .function = place, .id = places->len
	};
	g_ptr_array_add(places, place);
	return place;
}

void place_free(struct place *place)
{
	free(place->frame);
	g_free(place);
}

static struct place *known_place(const struct dso *dso, uint64_t offset)
{
	return g_hash_table_lookup(dso->places, GSIZE_TO_POINTER(offset));
}

static struct place *add_place(struct dso *dso, uint64_t offset)
{
	struct place *place = place_new(dso, offset);

	g_hash_table_insert(dso->places, GSIZE_TO_POINTER(offset), place);
	return place;
}

/* Without parameters, as perf shows them. A suffix such as "@plt" is not part of the mangling. */
static const char *readable_name(GStringChunk *strings, const char *name)
{
	const char *suffix = strchrnul(name, '@');
	g_autofree char *mangled = NULL, *plain = NULL, *whole = NULL;

	if (!g_str_has_prefix(name, "_Z") && !g_str_has_prefix(name, "_R"))
		return intern_printable(strings, name);
	mangled = g_strndup(name, suffix - name);
	plain = cplus_demangle(mangled, DMGL_NO_OPTS);
	whole = g_strconcat(plain ?: mangled, suffix, NULL);
	return intern_printable(strings, whole);
}

struct place *place_of_symbol(struct dso *dso, uint64_t start, const char *symbol)
{
	const char *name = readable_name(dso->catalog->strings, symbol);
	struct place *function = known_place(dso, start);

	if (!function || function->name != name) {
		function = add_place(dso, start);
		function->name = name;
	}
	return function;
}

struct place *place_within(struct place *function, uint64_t offset)
{
	struct dso *dso = function->dso;
	struct place *place;

	if (dso->catalog->functions_suffice ||
	    (function != dso->whole && offset == function->offset))
		return function;
	place = known_place(dso, offset);
	if (!place || place->function != function) {
		place = add_place(dso, offset);
		place->function = function;
	}
	return place;
}

static struct place *function_at(struct dso *dso, uint64_t offset)
{
	uint64_t start;
	const char *symbol = dso_symbol(dso, offset, &start);
	struct place *function;

	if (!symbol)
		return dso->whole;
	function = known_place(dso, start);
	return function && function->name ? function : place_of_symbol(dso, start, symbol);
}

struct place *place_at(struct dso *dso, uint64_t offset)
{
	struct place *place = dso->catalog->functions_suffice ? NULL : known_place(dso, offset);

	return place ?: place_within(function_at(dso, offset), offset);
}
