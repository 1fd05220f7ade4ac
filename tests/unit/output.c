// SPDX-License-Identifier: GPL-2.0
/* What happens to whatever already has the output's name. */
#include "unit.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pmurec/output.h"
#include "util/buffer.h"

static struct output output;
static struct error error;
static char directory[] = "/tmp/output-XXXXXX";

static void write_file(const char *path, const char *text)
{
	int fd = creat(path, 0644);

	assert_int_equal(write(fd, text, strlen(text)), strlen(text));
	close(fd);
}

static void assert_file(const char *path, const char *text)
{
	struct buffer contents = {};

	assert_int_equal(buffer_read_file(&contents, AT_FDCWD, path), 0);
	assert_string_equal(contents.data, text);
	buffer_free(&contents);
}

static void record(const char *path, bool commit)
{
	assert_int_equal(output_open(&output, path, &error), 0);
	assert_int_equal(write(output.fd, "new", 3), 3);
	if (commit)
		assert_int_equal(output_commit(&output, &error), 0);
	assert_int_equal(output_close(&output), 0);
}

static int enter_directory(void **state)
{
	memset(directory + strlen(directory) - 6, 'X', 6);
	return mkdtemp(directory) ? chdir(directory) : -1;
}

/* Fails if a temporary file was left behind. */
static int remove_directory(void **state)
{
	unlink("data");
	unlink("data.old");
	unlink("other");
	return rmdir(directory);
}

static void earlier_file_becomes_old(void **state)
{
	struct stat status;

	write_file("data", "earlier");
	record("./data", true);
	assert_file("data", "new");
	assert_file("data.old", "earlier");
	assert_int_equal(stat("data", &status), 0);
	assert_int_equal(status.st_mode & 0777, 0600);
}

static void empty_file_does_not_displace_old(void **state)
{
	write_file("data", "");
	write_file("data.old", "oldest");
	record("data", true);
	assert_file("data.old", "oldest");
}

static void nothing_changes_before_the_commit(void **state)
{
	write_file("data", "earlier");
	write_file("data.old", "oldest");
	record("data", false);
	assert_file("data", "earlier");
	assert_file("data.old", "oldest");
}

static void links_to_files_are_replaced(void **state)
{
	assert_int_equal(symlink("other", "data"), 0);
	record("data", true);
	assert_int_equal(access("other", F_OK), -1);

	write_file("other", "precious");
	assert_int_equal(rename("data.old", "data"), 0);
	record("data", true);
	assert_file("other", "precious");

	assert_int_equal(unlink("data") || link("other", "data"), 0);
	record("data", true);
	assert_file("other", "precious");
	assert_file("data", "new");
}

static void named_pipe_gets_the_pipe_format(void **state)
{
	char received[4] = "";
	int reader;

	assert_int_equal(mkfifo("data", 0600), 0);
	reader = open("data", O_RDONLY | O_NONBLOCK);
	record("data", true);
	assert_true(output.pipe_format);
	assert_int_equal(read(reader, received, 3), 3);
	close(reader);
}

static void unusable_names_are_refused(void **state)
{
	assert_int_equal(output_open(&output, ".", &error), -1);
	assert_contains(error.text, "Is a directory");
	assert_int_equal(output_open(&output, "missing/data", &error), -1);
	assert_contains(error.text, "No such file");
	assert_int_equal(output_open(&output, "", &error), -1);
}

#define in_directory(test) cmocka_unit_test_setup_teardown(test, enter_directory, remove_directory)

int main(void)
{
	const struct CMUnitTest tests[] = {
		in_directory(earlier_file_becomes_old),
		in_directory(empty_file_does_not_displace_old),
		in_directory(nothing_changes_before_the_commit),
		in_directory(links_to_files_are_replaced),
		in_directory(named_pipe_gets_the_pipe_format),
		in_directory(unusable_names_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
