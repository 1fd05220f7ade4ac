// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pmureport/report.h"
#include "util/version.h"

#define LARGEST_HEAP_BLOCK (4 << 20)

static int open_input(const char *path, struct error *error)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY) : STDIN_FILENO;
	const char *remedy = "";

	if (fd >= 0 && isatty(fd))
		return fail(error,
			    "will not read a recording from a terminal; name a file with -i.");
	if (fd >= 0)
		return fd;
	if (errno == ENOENT)
		remedy = " Record with pmurec, or name the input with -i (- for a pipe).";
	else if (errno == EACCES)
		remedy = " A recording belongs to whoever made it: chown it, or use sudo.";
	return fail(error, "cannot open '%s': %s.%s", path, strerror(errno), remedy);
}

static int check_paths(const struct settings *settings, int input, struct error *error)
{
	const char *const needed[] = { settings->paths.root, settings->paths.kallsyms };
	struct stat in, out;

	for (size_t i = 0; i < ARRAY_SIZE(needed); i++)
		if (needed[i] && *needed[i] && access(needed[i], R_OK))
			return fail(error, "cannot read '%s': %s.", needed[i], strerror(errno));
	if (settings->output && !fstat(input, &in) && !stat(settings->output, &out) &&
	    S_ISREG(in.st_mode) && in.st_dev == out.st_dev && in.st_ino == out.st_ino)
		return fail(error, "'%s' is the recording itself; give -o another name.",
			    settings->output);
	return 0;
}

int main(int argc, char **argv)
{
	g_autofree char *cache = g_build_filename(g_get_home_dir(), ".debug", NULL);
	static struct settings settings;
	struct error error;
	int input;

	answer_version(argc, argv);
	if (settings_parse(&settings, argc, argv, &error)) {
		error_print(&error);
		return EXIT_USAGE;
	}
	if (settings.wants_help) {
		fputs(settings_usage, stdout);
		return flush_standard_output(0);
	}
	if (settings.quiet)
		silence_notices();
	settings.paths.cache = cache;

	/* Input buffers come and go all the time: keep their pages rather than fault them in anew. */
	mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
	mallopt(M_TRIM_THRESHOLD, INT_MAX);

	input = open_input(settings.input, &error);
	if (input < 0 || check_paths(&settings, input, &error) ||
	    report_run(report_new(&settings), input, &error)) {
		error_print(&error);
		return EXIT_REFUSED;
	}
	return 0;
}
