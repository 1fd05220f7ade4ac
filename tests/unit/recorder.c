// SPDX-License-Identifier: GPL-2.0
/* The recorder's schedule, and the build ids that it gives to mappings. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pmurec/build_ids.h"
#include "pmurec/maps.h"
#include "pmurec/schedule.h"
#include "unit.h"

#define MS 1000000ULL

static void schedule_agrees_with_itself(void **state)
{
	struct schedule schedule;
	struct error error;
	uint64_t sampled = 0;
	int timeout;

	assert_int_equal(schedule_parse(&schedule, "3-10,10-12,20-25,40", &error), 0);
	for (uint64_t ms = 0; ms < 60; ms++) {
		bool on = (ms >= 3 && ms < 12) || (ms >= 20 && ms < 25) || ms >= 40;

		assert_int_equal(schedule_sampled_ns(&schedule, ms * MS), sampled);
		assert_int_equal(schedule_is_on(&schedule, ms * MS, &timeout), on);
		assert_true(ms >= 40 ? timeout == -1 : timeout > 0);
		sampled += on * MS;
	}
	schedule_is_on(&schedule, 12 * MS + 1, &timeout);
	assert_int_equal(timeout, 8);
}

/* The name points into text. */
static struct mapping own_code(struct buffer *text)
{
	struct mapping mapping = { .pid = getpid() };
	char *rest;

	assert_int_equal(buffer_read_file(text, AT_FDCWD, "/proc/self/maps"), 0);
	rest = text->data;
	do {
		assert_true(maps_next(&rest, PROT_EXEC, &mapping));
	} while ((uintptr_t)own_code - mapping.start >= mapping.length);
	return mapping;
}

static size_t id_size(struct mapping mapping, uint64_t mapped_ns)
{
	struct build_ids ids = { .enabled = true };

	build_ids_identify(&ids, &mapping, mapped_ns);
	build_ids_free(&ids);
	return mapping.build_id.size;
}

static void only_the_mapped_inode_gives_an_id(void **state)
{
	uint64_t later = clock_ns(CLOCK_REALTIME) + NSEC_PER_SEC;
	struct buffer text = {};
	struct mapping own = own_code(&text), other = own;
	struct stat file;

	assert_int_equal(id_size(own, later), BUILD_ID_MAX);

	other.inode++;
	assert_int_equal(id_size(other, later), 0);
	other = own;
	other.minor++;
	assert_int_equal(id_size(other, later), 0);

	/* A mapping that is older than the file's contents. */
	assert_int_equal(stat(own.name, &file), 0);
	assert_int_equal(id_size(own, timespec_ns(file.st_mtim) - 1), 0);
	buffer_free(&text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(schedule_agrees_with_itself),
		cmocka_unit_test(only_the_mapped_inode_gives_an_id),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
