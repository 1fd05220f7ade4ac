// SPDX-License-Identifier: GPL-2.0
/* Order, compression, truncation and damage. */
#include <zstd.h>

#include "forgery.h"

#define STREAM_HEADER_SIZE 16
#define CPUS		   4
#define ROUNDS		   20
#define ROUND_NS	   1000
#define TIMES		   "--script --ns -F time"

/*
 * Each CPU is read a little after the one before, so its records overlap the others' of this
 * round and the next. There are enough for several of the reader's chunks. Returns how many.
 */
static size_t forge_overlapping_rounds(void)
{
	uint64_t clocks[CPUS] = {};
	size_t count = 0;

	forge_begin(true);
	for (uint64_t round = 1; round <= ROUNDS; round++) {
		for (uint32_t cpu = 0; cpu < CPUS; cpu++) {
			uint64_t read_at = round * ROUND_NS + cpu * ROUND_NS / CPUS;

			for (; clocks[cpu] < read_at; count++)
				forge_sample(.time = clocks[cpu] += 1 + random_below(20),
					     .cpu = cpu, .stack = { 0x1000 });
		}
		forge_round();
	}
	return count;
}

static size_t count_lines(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += *text == '\n';
	return count;
}

static void samples_come_out_in_the_order_of_time(void **state)
{
	size_t count = forge_overlapping_rounds();
	double previous = 0;

	assert_int_equal(count_lines(report(TIMES)), count);
	for (char *line = output; *line; line = strchr(line, '\n') + 1) {
		assert_true(strtod(line, NULL) >= previous);
		previous = strtod(line, NULL);
	}
}

static void a_fork_applies_at_its_time_wherever_it_lies(void **state)
{
	const uint32_t fork_at_20[] = { 200, PROCESS, 200, PROCESS, 20, 0, 200,
					200, 20,      0,   0,	    0,	1, 0 };

	forge_begin(true);
	forge_sample(.time = 30, .pid = 200, .stack = { 0x1000 });
	forge_sample(.time = 10, .pid = 200, .stack = { 0x1000 });
	forge_record(PERF_RECORD_FORK, 0, fork_at_20, sizeof(fork_at_20));
	assert_string_equal(report("--script -F comm"), ":200 \napp \n");
}

static void compressed_records_may_be_cut_anywhere(void **state)
{
	g_autofree char *plain = NULL;
	char *packed;
	size_t size;

	forge_overlapping_rounds();
	plain = g_strdup(report(TIMES));
	packed = g_malloc(forgery.size);
	size = ZSTD_compress(packed, forgery.size, forgery.data + STREAM_HEADER_SIZE,
			     forgery.size - STREAM_HEADER_SIZE, 1);
	forgery.size = STREAM_HEADER_SIZE;
	for (size_t at = 0, piece; at < size; at += piece) {
		piece = 1 + random_below(MIN(size - at, 999));
		forge_record(PERFDATA_RECORD_COMPRESSED, 0, packed + at, piece);
	}
	g_free(packed);
	assert_string_equal(report(TIMES), plain);
}

static void any_truncation_gives_all_whole_samples(void **state)
{
	size_t start, each;

	forge_begin(true);
	start = forgery.size;
	for (uint64_t time = 1; time <= 3; time++)
		forge_sample(.time = time, .stack = { 0x1000 });
	each = (forgery.size - start) / 3;

	for (size_t size = start; size <= forgery.size; size += 3) {
		assert_int_equal(report_on_part(size, TIMES), 0);
		assert_int_equal(count_lines(output), (size - start) / each);
	}
	assert_int_equal(report_on_part(STREAM_HEADER_SIZE + 50, TIMES), -1);
	assert_contains(refusal.text, "ends before it describes any event");
}

static void damage_is_named(void **state)
{
	const uint64_t endless_chain[] = { 1, 0x1000, 0, 0, 0, 1, 1ULL << 61, 0, 0, 0, 0, 0 };

	forge_begin(true);
	forge_record(PERF_RECORD_SAMPLE, 0, endless_chain, sizeof(endless_chain));
	assert_contains(refusal_of(""), "damaged: a record of type 9 and size 104");

	forge_begin(true);
	buffer_put_u64(&forgery, PERF_RECORD_SAMPLE);
	assert_contains(refusal_of(""), "damaged: a record of type 9 and size 0");

	forge_begin(true);
	forge_record(PERFDATA_RECORD_COMPRESSED, 0, "not zstd", 8);
	assert_contains(refusal_of(""), "damaged: a record of type 81");
}

static void later_versions_may_add_but_not_change(void **state)
{
	struct section_header newer = { PMUSAMP_SECTION_MAGIC,
					.version = PMUSAMP_SECTION_VERSION + 1 };

	forge_begin(true);
	forge_record(60, 0, "whatever", 8);
	record_put_update(&forgery, 0x1234, 1, "whatever", 8);
	forge_sample(.time = 1, .stack = { 0x1000 });
	assert_int_equal(count_lines(report(TIMES)), 1);

	record_put_update(&forgery, PERFDATA_UPDATE_PMUSAMP, 1, &newer, sizeof(newer));
	assert_contains(refusal_of(""), "made by a newer pmurec");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(samples_come_out_in_the_order_of_time),
		cmocka_unit_test(a_fork_applies_at_its_time_wherever_it_lies),
		cmocka_unit_test(compressed_records_may_be_cut_anywhere),
		cmocka_unit_test(any_truncation_gives_all_whole_samples),
		cmocka_unit_test(damage_is_named),
		cmocka_unit_test(later_versions_may_add_but_not_change),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
