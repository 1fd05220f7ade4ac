// SPDX-License-Identifier: GPL-2.0
/* What pmurec writes, read back by the offsets in docs/file-format.md. */
#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "perfdata/records.h"
#include "pmurec/metadata.h"
#include "pmurec/tasks.h"

#define DATA_OFFSET  40
#define DATA_SIZE    48
#define FEATURE_BITS 72

static struct recording recording;
static struct buffer file;

/* Version 1 of the PMUSAMP section, for the recording below. These bytes never change. */
/* clang-format off */
static const uint32_t section_v1[] = {
	0x53554d50, 0x00504d41, 1, 48, 16, 48, 56, 1, 1, 0x2f, 500, 0, /* header */
	1, 0, 2, 3, /* event */
	7, 0, 11, 0, 12, 0, 13, 0, 14, 0, 15, 0, /* CPU */
	21, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, /* tally */
};
/* clang-format on */

static void begin(bool pipe_format)
{
	static char *const argv[] = { "pmurec", NULL };
	static const struct options options = { .argv = argv };
	struct error error;

	memset(&recording, 0, offsetof(struct recording, stream.messages));
	recording.options = &options;
	recording.output.fd = memfd_create("perf.data", 0);
	recording.output.pipe_format = pipe_format;
	recording.client.machine.features = 0x2f;
	assert_int_equal(parse_events("cpu-clock:s", &recording.request.list, &error), 0);
	assert_int_equal(metadata_begin(&recording), 0);
}

static void finish(void)
{
	struct counts cpu = { 7, { 11, 12, 13, 14, 15 }, { { 21, 1, 2, { 3, 4, 5, 6 } } } };

	buffer_put(&recording.stream.per_cpu, &cpu, sizeof(cpu));
	recording.started_ns = 1000;
	recording.stopped_ns = 1500;
	assert_int_equal(metadata_finish(&recording), 0);
	buffer_free(&recording.stream.per_cpu);
}

static void read_back(void)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", recording.output.fd);
	assert_int_equal(buffer_read_file(&file, AT_FDCWD, path), 0);
	close(recording.output.fd);
}

static uint64_t u64_at(size_t offset)
{
	uint64_t value;

	assert_true(offset + sizeof(value) <= file.size);
	memcpy(&value, file.data + offset, sizeof(value));
	return value;
}

static size_t data_end(void)
{
	return u64_at(DATA_OFFSET) + u64_at(DATA_SIZE);
}

static size_t record_size(size_t offset)
{
	return u64_at(offset) >> 48;
}

static void assert_whole_records(size_t start, size_t end)
{
	for (; start < end; start += record_size(start))
		assert_true(record_size(start) && record_size(start) % 8 == 0);
	assert_int_equal(start, end);
	assert_true(end <= file.size);
}

static void finished_file_holds_the_section(void **state)
{
	begin(false);
	finish();
	read_back();
	assert_memory_equal(file.data, "PERFILE2", 8);
	assert_whole_records(u64_at(DATA_OFFSET), data_end());

	assert_memory_equal(file.data + data_end() - sizeof(section_v1), section_v1,
			    sizeof(section_v1));

	/* perf inject looks every feature bit up in a table of its own few. */
	assert_int_equal(u64_at(FEATURE_BITS) >> 32, 0);
	for (size_t word = 1; word < 4; word++)
		assert_int_equal(u64_at(FEATURE_BITS + 8 * word), 0);
}

static void pipe_ends_with_the_section(void **state)
{
	size_t section;

	begin(true);
	finish();
	read_back();
	assert_int_equal(u64_at(8), 16);
	assert_whole_records(16, file.size);

	section = file.size - sizeof(section_v1);
	assert_int_equal((uint32_t)u64_at(section - 24), 78);
	assert_memory_equal(file.data + section - 16, "PMUSAMP", 8);
	assert_memory_equal(file.data + section, section_v1, sizeof(section_v1));
}

static void unfinished_file_names_its_events_and_version(void **state)
{
	size_t data;

	begin(false);
	read_back();
	data = u64_at(DATA_OFFSET);
	assert_int_equal(u64_at(FEATURE_BITS), 0);
	assert_int_equal(data_end(), file.size);
	assert_string_equal(file.data + data + 24, "cpu-clock:s");
	assert_memory_equal(file.data + data + record_size(data) + 24, section_v1, 32);
}

static void failed_write_keeps_every_whole_record(void **state)
{
	struct buffer records = {};
	struct rlimit original;
	struct iovec runs[2];
	size_t size;

	for (int i = 0; i < 6; i++)
		record_put_comm(&records, 1, 1, "name", 0);
	size = records.size / 6;
	runs[0] = (struct iovec){ records.data, 2 * size };
	runs[1] = (struct iovec){ records.data + 2 * size, 4 * size };

	signal(SIGXFSZ, SIG_IGN);
	getrlimit(RLIMIT_FSIZE, &original);
	for (size_t room = 0; room <= records.size; room++) {
		struct rlimit limit = original;
		size_t before;
		int cause;

		begin(false);
		before = recording.writer.size;
		limit.rlim_cur = before + room;
		setrlimit(RLIMIT_FSIZE, &limit);
		cause = writer_append(&recording.writer, runs, 2) ? errno : 0;
		setrlimit(RLIMIT_FSIZE, &original);

		read_back();
		assert_int_equal(cause, room < records.size ? EFBIG : 0);
		assert_int_equal(data_end(), before + room / size * size);
	}
	buffer_free(&records);
}

static void first_section_has_no_duration(void **state)
{
	const char *magic;

	begin(false);
	read_back();
	/* The record's kind comes first, then its id, and then the section. */
	magic = memmem(file.data, file.size, "PMUSAMP", 8);
	assert_non_null(magic);
	assert_memory_equal(magic + 16, magic, 8);
	assert_int_equal(u64_at(magic + 16 - file.data + 40), 0);
}

/* Describes the request's targets, which are threads of this process. */
static void assert_described(int expected_names)
{
	const struct description to = { &recording.writer, &recording.build_ids, 0 };
	uint64_t code = (uintptr_t)assert_described;
	int names = 0, mappings = 0;

	assert_int_equal(tasks_describe_targets(&to, &recording.request), 0);
	read_back();
	assert_whole_records(u64_at(DATA_OFFSET), data_end());

	for (size_t at = u64_at(DATA_OFFSET); at < data_end(); at += record_size(at)) {
		uint32_t type = u64_at(at);

		if (type == PERF_RECORD_COMM) {
			assert_string_equal(file.data + at + 16, "perfdata");
			names++;
		} else if (type == PERF_RECORD_MMAP2 && code - u64_at(at + 16) < u64_at(at + 24)) {
			assert_int_equal((uint32_t)u64_at(at + 8), getpid());
			assert_contains(file.data + at + 72, "/unit/perfdata");
			mappings++;
		}
	}
	assert_int_equal(names, expected_names);
	assert_int_equal(mappings, 1);
}

static void running_process_is_described(void **state)
{
	begin(false);
	recording.request.pids.pids[recording.request.pids.count++] = getpid();
	assert_described(1);
}

static pthread_barrier_t barrier;

static void *tell_tid_and_wait(void *tid)
{
	*(uint32_t *)tid = gettid();
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	return NULL;
}

static void process_named_by_each_thread_is_described_once(void **state)
{
	struct pid_list *pids = &recording.request.pids;
	pthread_t thread;

	begin(false);
	pids->count = 2;
	pids->pids[0] = getpid();
	pthread_barrier_init(&barrier, NULL, 2);
	assert_int_equal(pthread_create(&thread, NULL, tell_tid_and_wait, &pids->pids[1]), 0);
	pthread_barrier_wait(&barrier);
	assert_described(2);
	pthread_barrier_wait(&barrier);
	pthread_join(thread, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(finished_file_holds_the_section),
		cmocka_unit_test(pipe_ends_with_the_section),
		cmocka_unit_test(unfinished_file_names_its_events_and_version),
		cmocka_unit_test(failed_write_keeps_every_whole_record),
		cmocka_unit_test(first_section_has_no_duration),
		cmocka_unit_test(running_process_is_described),
		cmocka_unit_test(process_named_by_each_thread_is_described_once),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
