// SPDX-License-Identifier: GPL-2.0
/* A recording's events and features, from a file's header or from records in a stream. */
#include "perfdata/read/description.h"

#include "util/message.h"

#define MISC_BUILD_ID_SIZE (1 << 15)
#define COMMAND_MAX	   1024

const char *intern_printable(GStringChunk *strings, const char *text)
{
	g_autoptr(GString) escaped = g_string_sized_new(ESCAPED_SIZE(strlen(text)));

	escape_text(escaped->str, text);
	return g_string_chunk_insert_const(strings, escaped->str);
}

void description_init(struct description *description)
{
	*description = (struct description){
		.events = g_ptr_array_new_with_free_func(g_free),
		.events_by_id = g_hash_table_new(NULL, NULL),
		.build_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.strings = g_string_chunk_new(1024),
	};
}

void description_free(struct description *description)
{
	g_ptr_array_unref(description->events);
	g_hash_table_unref(description->events_by_id);
	g_hash_table_unref(description->build_ids);
	g_string_chunk_free(description->strings);
}

struct recorded_event *description_find_event(const struct description *description, uint64_t id)
{
	if (!description->events->len)
		return NULL;
	/* Records that perf itself makes up have the id 0. */
	if (!id || description->events->len == 1)
		return description_event(description, 0);
	return g_hash_table_lookup(description->events_by_id, GSIZE_TO_POINTER(id));
}

/* For a file whose writer died before it stored the names. */
static char *invent_name(const struct perf_event_attr *attr)
{
	static const char *const hardware[] = { "cycles",	"instructions", "cache-references",
						"cache-misses", "branches",	"branch-misses" };
	static const char *const software[] = { "cpu-clock", "task-clock", "page-faults",
						"context-switches" };
	const char *level = attr->exclude_kernel ? ":u" : attr->exclude_user ? ":k" : "";

	if (attr->type == PERF_TYPE_HARDWARE && attr->config < ARRAY_SIZE(hardware))
		return g_strconcat(hardware[attr->config], level, NULL);
	if (attr->type == PERF_TYPE_SOFTWARE && attr->config < ARRAY_SIZE(software))
		return g_strconcat(software[attr->config], level, NULL);
	if (attr->type == PERF_TYPE_RAW)
		return g_strdup_printf("r%llx%s", attr->config, level);
	return g_strdup_printf("type%u/config=%#llx/%s", attr->type, attr->config, level);
}

bool description_add_event(struct description *description, struct cursor attr, struct cursor ids)
{
	struct recorded_event *event;
	g_autofree char *name = NULL;

	if (attr.left < PERF_ATTR_SIZE_VER0 || description->events->len == DESCRIPTION_MAX_EVENTS)
		return false;

	event = g_new0(struct recorded_event, 1);
	take_struct(&attr, &event->attr, sizeof(event->attr), attr.left);
	name = invent_name(&event->attr);
	event->name = intern_printable(description->strings, name);
	event->index = description->events->len;
	g_ptr_array_add(description->events, event);

	while (ids.left >= sizeof(uint64_t))
		g_hash_table_insert(description->events_by_id, GSIZE_TO_POINTER(take_u64(&ids)),
				    event);
	return true;
}

void description_name_event(struct description *description, uint64_t id, const char *name)
{
	struct recorded_event *event = description_find_event(description, id);
	g_autofree char *short_name = g_strndup(name, NAME_MAX);

	if (event && *name)
		event->name = intern_printable(description->strings, short_name);
}

bool description_add_build_id(struct description *description, uint16_t misc, struct cursor body)
{
	uint16_t mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct build_id id = { .size = BUILD_ID_MAX };
	const char *path;
	uint8_t size;

	take_u32(&body); /* pid */
	take_struct(&body, id.bytes, sizeof(id.bytes), sizeof(id.bytes));
	size = take_u32(&body);
	path = take_string(&body);
	if (misc & MISC_BUILD_ID_SIZE)
		id.size = size;
	if (body.overrun || id.size > BUILD_ID_MAX)
		return false;

	if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER)
		g_hash_table_insert(description->build_ids, g_strdup(path),
				    g_memdup2(&id, sizeof(id)));
	return true;
}

static bool read_build_ids(struct description *description, struct cursor *body)
{
	struct perf_event_header header;

	while (body->left) {
		take_struct(body, &header, sizeof(header), sizeof(header));
		if (!description_add_build_id(description, header.misc,
					      take_part(body, header.size - sizeof(header))))
			return false;
	}
	return true;
}

static const char *take_counted_string(struct cursor *body)
{
	struct cursor text = take_part(body, take_u32(body));

	return take_string(&text);
}

static bool read_hostname(struct description *description, struct cursor *body)
{
	description->hostname = intern_printable(description->strings, take_counted_string(body));
	return true;
}

static bool read_release(struct description *description, struct cursor *body)
{
	description->release = intern_printable(description->strings, take_counted_string(body));
	return true;
}

static bool read_command(struct description *description, struct cursor *body)
{
	char command[COMMAND_MAX] = "";

	for (uint32_t count = take_u32(body); count && !body->overrun; count--) {
		if (*command)
			g_strlcat(command, " ", sizeof(command));
		g_strlcat(command, take_counted_string(body), sizeof(command));
	}
	description->command = intern_printable(description->strings, command);
	return true;
}

static bool read_event_names(struct description *description, struct cursor *body)
{
	uint32_t count = take_u32(body);
	uint32_t attr_size = take_u32(body);

	for (; count && !body->overrun; count--) {
		uint32_t id_count;
		const char *name;
		struct cursor ids;

		take_part(body, attr_size);
		id_count = take_u32(body);
		name = take_counted_string(body);
		ids = take_part(body, id_count * sizeof(uint64_t));
		description_name_event(description, take_u64(&ids), name);
	}
	return true;
}

static void read_section_cpu(struct description *description, struct cursor *body,
			     const struct section_header *header, const GPtrArray *events)
{
	struct section_tally tally;
	struct section_cpu cpu;

	take_struct(body, &cpu, sizeof(cpu), header->cpu_size);
	description->sideband_lost += cpu.sideband_lost;
	for (uint32_t i = 0; i < header->event_count; i++) {
		struct recorded_event *event = events->pdata[i];

		take_struct(body, &tally, sizeof(tally), header->tally_size);
		event->lost_by_tally += tally.lost;
	}
}

static bool read_section(struct description *description, struct cursor *body)
{
	g_autoptr(GPtrArray) events = g_ptr_array_new();
	struct cursor start = *body;
	struct section_header header;

	if (take_u64(&start) != PMUSAMP_SECTION_MAGIC)
		return false;
	if (take_u32(&start) > PMUSAMP_SECTION_VERSION) {
		description->too_new = true;
		return true;
	}
	take_struct(body, &header, sizeof(header), take_u32(&start));
	if (!header.event_size || !header.cpu_size || !header.tally_size ||
	    header.event_count > description->events->len)
		return false;

	for (uint32_t i = 0; i < header.event_count; i++) {
		struct recorded_event *event;
		struct section_event stored;

		take_struct(body, &stored, sizeof(stored), header.event_size);
		event = description_find_event(description, stored.id);
		if (!event)
			return false;
		event->contexts_named = stored.contexts_named;
		event->contexts_measurable = stored.contexts_measurable;
		g_ptr_array_add(events, event);
	}
	for (uint32_t i = 0; i < header.cpu_count && !body->overrun; i++)
		read_section_cpu(description, body, &header, events);

	description->by_pmurec = true;
	if (header.cpu_count)
		description->duration_ns = header.duration_ns;
	return true;
}

typedef bool (*feature_reader)(struct description *description, struct cursor *body);

static const feature_reader feature_readers[PERFDATA_FEATURE_BITS] = {
	[PERFDATA_BUILD_ID] = read_build_ids,	  [PERFDATA_HOSTNAME] = read_hostname,
	[PERFDATA_OSRELEASE] = read_release,	  [PERFDATA_CMDLINE] = read_command,
	[PERFDATA_EVENT_DESC] = read_event_names,
};

bool description_add_section(struct description *description, struct cursor body)
{
	return read_section(description, &body) && !body.overrun;
}

bool description_wants_feature(uint64_t feature)
{
	return feature < PERFDATA_FEATURE_BITS && feature_readers[feature];
}

bool description_add_feature(struct description *description, uint64_t feature, struct cursor body)
{
	if (!description_wants_feature(feature))
		return true;
	return feature_readers[feature](description, &body) && !body.overrun;
}
