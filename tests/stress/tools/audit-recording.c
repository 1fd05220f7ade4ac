// SPDX-License-Identifier: GPL-2.0
/*
 * audit-recording [--poison | --torn-end] <FILE: check a recording more strictly than perf does.
 * Each record needs the size that its contents imply, and zeros wherever there is no field.
 * No sample may repeat, and a finished recording's counts must match its records, for each event
 * on each CPU. Prints totals as "NAME VALUE", and "series EVENT CPU SAMPLES LAST_NS".
 * --poison looks for poisoned bytes too; --torn-end lets a stream stop within its last record.
 */
#include <string.h>
#include <uapi/pmusamp.h>

#include "perfdata/format.h"
#include "tool.h"

#define MAX_CPUS	 8
#define MAX_BRANCHES	 32
#define BRANCH_FLAG_BITS 33
#define TRAILER_SIZE	 32

#define require(condition)                                                             \
	do {                                                                           \
		if (!(condition))                                                      \
			errx(1, "before byte %lu: expected %s", position, #condition); \
	} while (0)

struct series {
	uint64_t samples, lost, last;
};

struct cursor {
	const char *next, *end;
};

static struct perf_event_attr events[PMUSAMP_MAX_EVENTS];
static struct series all_series[PMUSAMP_MAX_EVENTS][MAX_CPUS];
static uint64_t event_count, position, type_counts[PERF_RECORD_MAX], longest_chain;
static uint64_t overflows, written, filtered, lost, cpus_counted;
static struct section_cpu health;
static uint64_t last_round;
static bool seek_poison, allow_torn_end;
static char block[UINT16_MAX + 1];

static struct cursor read_block(size_t size)
{
	require(size <= sizeof(block) && fread(block, 1, size, stdin) == size);
	position += size;
	return (struct cursor){ block, block + size };
}

static void skip_to(uint64_t offset)
{
	require(offset >= position);
	read_block(offset - position);
}

static void take(struct cursor *cursor, void *out, size_t size)
{
	require(size <= (size_t)(cursor->end - cursor->next));
	if (out)
		memcpy(out, cursor->next, size);
	cursor->next += size;
}

static uint64_t take_word(struct cursor *cursor)
{
	uint64_t word;

	take(cursor, &word, sizeof(word));
	return word;
}

static void skip_words(struct cursor *cursor, uint64_t count)
{
	take(cursor, NULL, count * sizeof(uint64_t));
}

static void read_into(void *out, size_t size)
{
	memcpy(out, read_block(size).next, size);
}

static struct series *series_of(uint64_t id, uint64_t cpu)
{
	require(id >= 1 && id <= event_count && cpu < MAX_CPUS);
	return &all_series[id - 1][cpu];
}

static void add_event(struct cursor attr)
{
	require(event_count < PMUSAMP_MAX_EVENTS);
	take(&attr, &events[event_count++], PERF_ATTR_SIZE_VER4);
}

static void check_chain(struct cursor *sample)
{
	uint64_t length = take_word(sample), frames = 0;

	for (uint64_t i = 0; i < length; i++) {
		bool is_marker = take_word(sample) >= (uint64_t)PERF_CONTEXT_MAX;

		require(i || is_marker);
		frames += !is_marker;
	}
	if (frames > longest_chain)
		longest_chain = frames;
}

static void check_branches(struct cursor *sample)
{
	uint64_t count = take_word(sample);

	require(count <= MAX_BRANCHES);
	while (count--) {
		skip_words(sample, 2);
		require(!(take_word(sample) >> BRANCH_FLAG_BITS));
	}
}

static void check_registers(struct cursor *sample, uint64_t chosen)
{
	uint64_t abi = take_word(sample);

	require(abi <= PERF_SAMPLE_REGS_ABI_64);
	if (abi != PERF_SAMPLE_REGS_ABI_NONE)
		skip_words(sample, __builtin_popcountll(chosen));
}

/* Room beyond what could be copied would hold whatever was in the ring. */
static void check_stack(struct cursor *sample, uint64_t limit)
{
	uint64_t size = take_word(sample);

	require(size <= limit);
	take(sample, NULL, size);
	require(!size || take_word(sample) == size);
}

static void check_after_period(struct cursor *sample, const struct perf_event_attr *event)
{
	uint64_t raw;

	if (event->sample_type & PERF_SAMPLE_CALLCHAIN)
		check_chain(sample);
	raw = take_word(sample);
	require((uint32_t)raw == sizeof(uint32_t) && raw >> 32 < PMUSAMP_CONTEXT_COUNT);
	if (event->sample_type & PERF_SAMPLE_BRANCH_STACK)
		check_branches(sample);
	if (event->sample_type & PERF_SAMPLE_REGS_USER)
		check_registers(sample, event->sample_regs_user);
	if (event->sample_type & PERF_SAMPLE_STACK_USER)
		check_stack(sample, event->sample_stack_user);
	skip_words(sample, __builtin_popcountll(event->sample_type &
						(PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION)));
	if (event->sample_type & PERF_SAMPLE_REGS_INTR)
		check_registers(sample, event->sample_regs_intr);
	require(sample->next == sample->end);
}

static void check_sample(struct cursor sample)
{
	uint64_t id = take_word(&sample), time;
	struct series *series;

	require(id >= 1 && id <= event_count);
	skip_words(&sample, 2);
	time = take_word(&sample);
	skip_words(&sample, !!(events[id - 1].sample_type & PERF_SAMPLE_ADDR));
	series = series_of(id, take_word(&sample));
	require(take_word(&sample) > 0);
	check_after_period(&sample, &events[id - 1]);

	/* Precise records that one interrupt finds together may share its time. */
	require(time > series->last || (time == series->last && events[id - 1].precise_ip));
	series->last = time;
	series->samples++;
}

static void check_name(struct cursor *body)
{
	size_t size = body->end - body->next, length = strnlen(body->next, size);

	require(length < size && size - length <= sizeof(uint64_t));
	for (body->next += length; body->next < body->end; body->next++)
		require(!*body->next);
}

static void check_sideband(uint32_t type, struct cursor body)
{
	static const struct {
		unsigned int words;
		bool has_name;
	} layouts[PERF_RECORD_MAX] = {
		[PERF_RECORD_MMAP] = { 4, true },	 [PERF_RECORD_MMAP2] = { 8, true },
		[PERF_RECORD_COMM] = { 1, true },	 [PERF_RECORD_LOST] = { 2, false },
		[PERF_RECORD_FORK] = { 3, false },	 [PERF_RECORD_TEXT_POKE] = { 2, false },
		[PERF_RECORD_EXIT] = { 3, false },	 [PERF_RECORD_THROTTLE] = { 3, false },
		[PERF_RECORD_UNTHROTTLE] = { 3, false },
	};
	struct cursor trailer = { body.end - TRAILER_SIZE, body.end };
	struct series *series;
	uint64_t time, cpu;

	require(layouts[type].words && body.end - body.next > TRAILER_SIZE);
	body.end = trailer.next;
	skip_words(&trailer, 1);
	time = take_word(&trailer);
	cpu = take_word(&trailer);
	series = series_of(take_word(&trailer), cpu);

	if (type == PERF_RECORD_LOST) {
		require(series_of(take_word(&body), cpu) == series);
		series->lost += take_word(&body);
	} else {
		skip_words(&body, layouts[type].words);
	}
	if (type == PERF_RECORD_COMM && !strncmp(body.next, "last-round", body.end - body.next))
		last_round = time;
	if (layouts[type].has_name)
		check_name(&body);
	require(body.next == body.end);
}

static void check_counts(struct cursor section)
{
	struct section_cpu cpu;
	struct section_header header;
	struct section_tally tally;

	take(&section, &header, sizeof(header));
	require(header.magic == PMUSAMP_SECTION_MAGIC && header.event_count == event_count);
	take(&section, NULL, header.header_size - sizeof(header) + event_count * header.event_size);

	for (uint32_t i = 0; i < header.cpu_count; i++) {
		take(&section, &cpu, sizeof(cpu));
		take(&section, NULL, header.cpu_size - sizeof(cpu));
		cpus_counted++;
		health.sideband_lost += cpu.sideband_lost;
		health.throttles += cpu.throttles;
		health.silent_overflows += cpu.silent_overflows;

		for (uint64_t id = 1; id <= event_count; id++) {
			const struct series *series = series_of(id, cpu.cpu);

			take(&section, &tally, sizeof(tally));
			take(&section, NULL, header.tally_size - sizeof(tally));
			require(series->samples ==
				tally.task + tally.softirq + tally.hardirq + tally.unknown);
			require(series->lost == tally.lost);
			require(tally.overflows == series->samples + tally.filtered + tally.lost);
			overflows += tally.overflows;
			written += series->samples;
			filtered += tally.filtered;
			lost += tally.lost;
		}
	}
}

static void check_update(struct cursor body)
{
	uint64_t kind = take_word(&body);

	skip_words(&body, 1);
	if (kind == PERFDATA_UPDATE_PMUSAMP) {
		check_counts(body);
	} else if (kind == PMUSAMP_UPDATE_SYMBOL) {
		skip_words(&body, 2);
		check_name(&body);
	}
}

/* The slab allocator's two patterns, of which the tests put the first in free pages too. */
static bool is_poisoned(struct cursor body)
{
	for (uint32_t word; body.end - body.next >= (long)sizeof(word);) {
		take(&body, &word, sizeof(word));
		if (word == 0x5a5a5a5a || word == 0x6b6b6b6b)
			return true;
	}
	return false;
}

/* Returns false at the end of the input. */
static bool read_record(struct perf_event_header *header, struct cursor *body)
{
	size_t got = fread(header, 1, sizeof(*header), stdin);

	if (got == sizeof(*header)) {
		require(header->size >= got);
		got += fread(block, 1, header->size - got, stdin);
	}
	if (feof(stdin)) {
		require(!got || allow_torn_end);
		return false;
	}
	position += got;
	*body = (struct cursor){ block, block + got - sizeof(*header) };
	return true;
}

static bool check_record(void)
{
	struct perf_event_header header;
	struct cursor body;

	if (!read_record(&header, &body))
		return false;
	require(!seek_poison || !is_poisoned(body));

	if (header.type == PERFDATA_RECORD_ATTR) {
		add_event(body);
	} else if (header.type == PERFDATA_RECORD_EVENT_UPDATE) {
		check_update(body);
	} else if (header.type < PERF_RECORD_MAX) {
		type_counts[header.type]++;
		if (header.type == PERF_RECORD_SAMPLE)
			check_sample(body);
		else
			check_sideband(header.type, body);
	}
	return true;
}

static void check_file(struct perfdata_header *header)
{
	read_into(&header->attr_size, sizeof(*header) - position);
	skip_to(header->attrs.offset);
	while (position < header->attrs.offset + header->attrs.size)
		add_event(read_block(header->attr_size));

	skip_to(header->data.offset);
	while (position < header->data.offset + header->data.size)
		require(check_record());
	require(position == header->data.offset + header->data.size);
}

static void print_counts(void)
{
	require(written == type_counts[PERF_RECORD_SAMPLE]);
	printf("overflows %lu\nwritten %lu\n", overflows, written);
	printf("filtered %lu\nlost %lu\n", filtered, lost);
	printf("sideband_lost %lu\nthrottles %lu\nsilent_overflows %lu\n", health.sideband_lost,
	       health.throttles, health.silent_overflows);
}

static void print_totals(void)
{
	if (cpus_counted)
		print_counts();
	printf("bytes %lu\nlast_round %lu\n", position, last_round);
	printf("samples %lu\nlongest_chain %lu\n", type_counts[PERF_RECORD_SAMPLE], longest_chain);
	printf("forks %lu\nexits %lu\n", type_counts[PERF_RECORD_FORK],
	       type_counts[PERF_RECORD_EXIT]);
	printf("throttle_records %lu\nunthrottle_records %lu\n", type_counts[PERF_RECORD_THROTTLE],
	       type_counts[PERF_RECORD_UNTHROTTLE]);

	for (uint64_t id = 1; id <= event_count; id++) {
		for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
			const struct series *series = series_of(id, cpu);

			if (series->samples)
				printf("series %lu %d %lu %lu\n", id, cpu, series->samples,
				       series->last);
		}
	}
}

int main(int argc, char **argv)
{
	struct perfdata_header header;

	seek_poison = argc > 1 && !strcmp(argv[1], "--poison");
	allow_torn_end = argc > 1 && !strcmp(argv[1], "--torn-end");
	read_into(&header, offsetof(struct perfdata_header, attr_size));
	require(header.magic == PERFDATA_MAGIC);
	if (header.size > position)
		check_file(&header);
	else
		while (check_record())
			continue;
	print_totals();
	return 0;
}
