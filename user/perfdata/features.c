// SPDX-License-Identifier: GPL-2.0
#include "perfdata/features.h"

#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <unistd.h>

struct buffer *features_add(struct features *features, enum perfdata_feature feature)
{
	features->present[feature / 64] |= 1ULL << (feature % 64);
	return &features->bodies[feature];
}

static bool is_present(const struct features *features, size_t feature)
{
	return features->present[feature / 64] >> (feature % 64) & 1;
}

static void put_string(struct buffer *body, const char *text)
{
	size_t length = strlen(text);
	size_t padded = roundup(length + 1, sizeof(uint64_t));

	buffer_put_u32(body, padded);
	buffer_put(body, text, length);
	buffer_put_zeros(body, padded - length);
}

void features_add_machine(struct features *features)
{
	struct buffer *cpus = features_add(features, PERFDATA_NRCPUS);
	struct utsname system;

	buffer_put_u32(cpus, sysconf(_SC_NPROCESSORS_CONF));
	buffer_put_u32(cpus, sysconf(_SC_NPROCESSORS_ONLN));

	uname(&system);
	put_string(features_add(features, PERFDATA_HOSTNAME), system.nodename);
	put_string(features_add(features, PERFDATA_OSRELEASE), system.release);
	put_string(features_add(features, PERFDATA_ARCH), system.machine);
}

/* One moment by the wall clock and by the records' clock, from which perf gives times of day. */
void features_add_clock(struct features *features, clockid_t clock)
{
	struct buffer *body = features_add(features, PERFDATA_CLOCK_DATA);

	buffer_put_u32(body, 1); /* version */
	buffer_put_u32(body, clock);
	buffer_put_u64(body, clock_ns(CLOCK_REALTIME));
	buffer_put_u64(body, clock_ns(clock));
}

void features_add_command_line(struct features *features, char *const *argv)
{
	struct buffer *body = features_add(features, PERFDATA_CMDLINE);
	uint32_t count = 0;

	while (argv[count])
		count++;
	buffer_put_u32(body, count);
	for (uint32_t i = 0; i < count; i++)
		put_string(body, argv[i]);
}

static void add_groups(struct features *features, const struct perfdata_event *events, size_t count)
{
	struct buffer groups = {};
	uint32_t group_count = 0;

	for (size_t leader = 0, end = 1; leader < count; leader = end++) {
		while (events[leader].group && end < count &&
		       events[end].group == events[leader].group)
			end++;
		if (end - leader == 1)
			continue;
		put_string(&groups, "{anon_group}");
		buffer_put_u32(&groups, leader);
		buffer_put_u32(&groups, end - leader);
		group_count++;
	}
	if (group_count) {
		struct buffer *body = features_add(features, PERFDATA_GROUP_DESC);

		buffer_put_u32(body, group_count);
		buffer_put(body, groups.data, groups.size);
	}
	buffer_free(&groups);
}

void features_add_events(struct features *features, const struct perfdata_event *events,
			 size_t count)
{
	struct buffer *body = features_add(features, PERFDATA_EVENT_DESC);

	buffer_put_u32(body, count);
	buffer_put_u32(body, PERFDATA_ATTR_SIZE);
	for (size_t i = 0; i < count; i++) {
		buffer_put(body, &events[i].attr, PERFDATA_ATTR_SIZE);
		buffer_put_u32(body, 1); /* ids */
		put_string(body, events[i].name);
		buffer_put_u64(body, events[i].id);

		if (events[i].attr.sample_type & PERF_SAMPLE_BRANCH_STACK)
			features_add(features, PERFDATA_BRANCH_STACK);
	}
	add_groups(features, events, count);
}

void features_lay_out(const struct features *features, uint64_t offset, struct buffer *out)
{
	for (size_t i = 0; i < PERFDATA_FEATURE_BITS; i++)
		offset += is_present(features, i) * sizeof(struct perfdata_section);

	for (size_t i = 0; i < PERFDATA_FEATURE_BITS; i++) {
		struct perfdata_section section = { offset, features->bodies[i].size };

		if (is_present(features, i))
			buffer_put(out, &section, sizeof(section));
		offset += section.size;
	}
	for (size_t i = 0; i < PERFDATA_FEATURE_BITS; i++)
		buffer_put(out, features->bodies[i].data, features->bodies[i].size);
}

void features_free(struct features *features)
{
	for (size_t i = 0; i < PERFDATA_FEATURE_BITS; i++)
		buffer_free(&features->bodies[i]);
}
