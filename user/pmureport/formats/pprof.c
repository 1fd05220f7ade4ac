// SPDX-License-Identifier: GPL-2.0
/*
 * pprof's gzipped protocol buffer. Joining encoded messages merges them, so each sample and each
 * thing that it names is written as a Profile of its own, and none is held in memory.
 */
#define ZLIB_CONST
#include <err.h>
#include <zlib.h>

#include "pmureport/formats/formats.h"
#include "pmureport/labels.h"
#include "pprof.pb-c.h"

#define GZIP_WINDOW_BITS (MAX_WBITS + 16)
#define MEMORY_LEVEL	 8

struct pprof {
	const struct profiles *profiles;
	FILE *out;
	z_stream gzip;
	GByteArray *packed;
	GHashTable *strings;   /* these three hold numbers that count from 1 */
	GHashTable *mappings;  /* by dso */
	GHashTable *locations; /* by place */
	size_t value_count;
};

static void compress_bytes(struct pprof *pprof, const void *bytes, size_t size, int flush)
{
	unsigned char compressed[16384];

	pprof->gzip.next_in = bytes;
	pprof->gzip.avail_in = size;
	do {
		pprof->gzip.next_out = compressed;
		pprof->gzip.avail_out = sizeof(compressed);
		deflate(&pprof->gzip, flush);
		fwrite(compressed, 1, sizeof(compressed) - pprof->gzip.avail_out, pprof->out);
	} while (!pprof->gzip.avail_out);
}

static void write_part(struct pprof *pprof, const Pprof__Profile *part)
{
	g_byte_array_set_size(pprof->packed, pprof__profile__get_packed_size(part));
	pprof__profile__pack(part, pprof->packed->data);
	compress_bytes(pprof, pprof->packed->data, pprof->packed->len, Z_NO_FLUSH);
}

static size_t number_of(GHashTable *numbers, const void *key)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, key));
}

static size_t assign_number(GHashTable *numbers, void *key)
{
	size_t number = g_hash_table_size(numbers) + 1;

	g_hash_table_insert(numbers, key, GSIZE_TO_POINTER(number));
	return number;
}

static int64_t string_index(struct pprof *pprof, const char *text)
{
	Pprof__Profile part = PPROF__PROFILE__INIT;
	size_t number = number_of(pprof->strings, text);

	if (number)
		return number - 1;
	part.n_strings = 1;
	part.strings = (char **)&text;
	write_part(pprof, &part);
	return assign_number(pprof->strings, g_strdup(text)) - 1;
}

static uint64_t mapping_id(struct pprof *pprof, struct dso *dso)
{
	Pprof__Mapping mapping = PPROF__MAPPING__INIT;
	Pprof__Profile part = PPROF__PROFILE__INIT;
	char build_id[BUILD_ID_TEXT_SIZE];

	mapping.id = number_of(pprof->mappings, dso);
	if (mapping.id)
		return mapping.id;
	build_id_text(&dso->build_id, build_id);
	mapping.id = assign_number(pprof->mappings, dso);
	mapping.file = string_index(pprof, dso->long_name);
	mapping.build_id = string_index(pprof, build_id);
	mapping.has_functions = true;

	part.n_mappings = 1;
	part.mappings = (Pprof__Mapping *[]){ &mapping };
	write_part(pprof, &part);
	return mapping.id;
}

/* Each function has one location, with the same id. */
static uint64_t location_id(struct pprof *pprof, struct place *place)
{
	Pprof__Location location = PPROF__LOCATION__INIT;
	Pprof__Function function = PPROF__FUNCTION__INIT;
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Line line = PPROF__LINE__INIT;

	location.id = number_of(pprof->locations, place);
	if (location.id)
		return location.id;
	location.id = assign_number(pprof->locations, place);
	location.mapping_id = mapping_id(pprof, place->dso);
	location.n_lines = 1;
	location.lines = (Pprof__Line *[]){ &line };
	line.function_id = location.id;
	function.id = location.id;
	function.name = string_index(pprof, place->name);

	part.n_locations = 1;
	part.locations = (Pprof__Location *[]){ &location };
	part.n_functions = 1;
	part.functions = (Pprof__Function *[]){ &function };
	write_part(pprof, &part);
	return location.id;
}

static void add_label(struct pprof *pprof, Pprof__Sample *sample, const char *key,
		      const char *value)
{
	Pprof__Label *label = sample->labels[sample->n_labels++];

	pprof__label__init(label);
	label->key = string_index(pprof, key);
	label->value = string_index(pprof, value);
}

static void write_sample(struct pprof *pprof, const struct profile *profile, const struct bin *bin,
			 size_t column)
{
	const struct trace *trace = bin->key;
	uint64_t *ids = g_new(uint64_t, trace->depth);
	int64_t *values = g_new0(int64_t, pprof->value_count);
	Pprof__Sample sample = PPROF__SAMPLE__INIT;
	Pprof__Profile part = PPROF__PROFILE__INIT;
	Pprof__Label labels[2];

	for (size_t i = 0; i < trace->depth; i++)
		ids[i] = location_id(
			pprof, catalog_place(pprof->profiles->catalog, trace->frames[i])->function);
	sample.n_location_ids = trace->depth;
	sample.location_ids = ids;

	values[0] = bin->count;
	values[column] = bin->weight;
	sample.n_values = pprof->value_count;
	sample.values = values;

	sample.labels = (Pprof__Label *[]){ &labels[0], &labels[1] };
	add_label(pprof, &sample, "comm", trace->comm);
	if (profile->contexts_measurable)
		add_label(pprof, &sample, "context", context_name(trace->context));

	part.n_samples = 1;
	part.samples = (Pprof__Sample *[]){ &sample };
	write_part(pprof, &part);
	g_free(ids);
	g_free(values);
}

/* The first event's type is the default, and also that of the period. */
static void write_value_type(struct pprof *pprof, const char *name, const char *unit,
			     const struct profile *first_event)
{
	Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
	Pprof__Profile part = PPROF__PROFILE__INIT;

	type.name = string_index(pprof, name);
	type.unit = string_index(pprof, unit);
	part.n_sample_types = 1;
	part.sample_types = (Pprof__ValueType *[]){ &type };
	if (first_event) {
		part.default_sample_type = type.name;
		part.period_type = &type;
		part.period = first_event->weight / first_event->samples;
		part.duration_ns = profiles_duration_ns(pprof->profiles);
	}
	write_part(pprof, &part);
}

static void write_profile(struct pprof *pprof, const struct profile *profile, size_t column)
{
	bool is_clock = profile->attr->type == PERF_TYPE_SOFTWARE &&
			profile->attr->config <= PERF_COUNT_SW_TASK_CLOCK;
	g_autofree char *name = profile_name(profile);

	write_value_type(pprof, name, is_clock ? "nanoseconds" : "count",
			 column == 1 ? profile : NULL);
	for (size_t i = 0; i < profile->traces.bins->len; i++)
		write_sample(pprof, profile, bin_at(profile->traces.bins, i), column);
}

void write_pprof(const struct profiles *profiles, FILE *out)
{
	g_autoptr(GHashTable)
		strings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) mappings = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) locations = g_hash_table_new(NULL, NULL);
	g_autoptr(GByteArray) packed = g_byte_array_new();
	struct pprof pprof = { profiles, out, {}, packed, strings, mappings, locations, 1 };
	size_t column = 1;

	if (deflateInit2(&pprof.gzip, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		errx(EXIT_REFUSED, "out of memory.");
	for (size_t i = 0; i < profiles->all->len; i++)
		pprof.value_count += !!profile_at(profiles, i)->samples;

	string_index(&pprof, "");
	write_value_type(&pprof, "samples", "count", NULL);
	for (size_t i = 0; i < profiles->all->len; i++)
		if (profile_at(profiles, i)->samples)
			write_profile(&pprof, profile_at(profiles, i), column++);

	compress_bytes(&pprof, NULL, 0, Z_FINISH);
	deflateEnd(&pprof.gzip);
}
