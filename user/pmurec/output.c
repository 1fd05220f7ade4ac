// SPDX-License-Identifier: GPL-2.0
#include "pmurec/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int cannot_write(const struct output *output, struct error *error)
{
	return fail(error, "cannot write to '%s': %s. Choose another place with -o.", output->path,
		    strerror(errno));
}

static bool is_open_as(int fd, const struct stat *file)
{
	struct stat status;

	return !fstat(fd, &status) && status.st_dev == file->st_dev &&
	       status.st_ino == file->st_ino;
}

static bool is_trusted(const struct stat *file)
{
	return file->st_uid == geteuid() || file->st_uid == 0;
}

/* A pipe that standard error shares would mix the summary into the recording. */
static bool stdout_is_own_pipe(void)
{
	struct stat status;

	return !fstat(STDOUT_FILENO, &status) && S_ISFIFO(status.st_mode) &&
	       !is_open_as(STDERR_FILENO, &status);
}

static int use_descriptor(struct output *output, int fd, struct error *error)
{
	if (isatty(fd))
		return fail(
			error,
			"will not write a recording to a terminal; redirect it, or use -o FILE.");
	output->fd = fd;
	output->pipe_format = true;
	output->is_stdout = fd == STDOUT_FILENO;
	return 0;
}

static int open_special(struct output *output, const struct stat *file, struct error *error)
{
	int fd = open(output->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);

	if (fd < 0)
		return cannot_write(output, error);
	output->fd = fd;
	if (!is_open_as(fd, file))
		return fail(error, "'%s' was replaced while it was being opened.", output->path);
	return use_descriptor(output, fd, error);
}

/* mkostemp() follows no link, and gives mode 0600. */
static int create_file(struct output *output, struct error *error)
{
	const char *slash = strrchr(output->path, '/');
	int directory = slash ? slash + 1 - output->path : 0;

	snprintf(output->temporary, sizeof(output->temporary), "%.*s.pmurec-XXXXXX", directory,
		 output->path);
	output->fd = mkostemp(output->temporary, O_CLOEXEC);
	if (output->fd >= 0)
		return 0;
	output->temporary[0] = '\0';
	return cannot_write(output, error);
}

static int open_path(struct output *output, struct error *error)
{
	struct stat file;

	if (lstat(output->path, &file))
		return errno == ENOENT ? create_file(output, error) : cannot_write(output, error);

	/* A link is replaced like a file, unless it is ours and leads to a stream: /dev/stdout. */
	if (S_ISLNK(file.st_mode)) {
		if (!is_trusted(&file) || stat(output->path, &file))
			return create_file(output, error);
		for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
			if (is_open_as(fd, &file))
				return use_descriptor(output, fd, error);
	} else if (S_ISFIFO(file.st_mode) && !is_trusted(&file)) {
		return fail(error, "'%s' is another user's pipe; choose another name with -o.",
			    output->path);
	}

	if (S_ISREG(file.st_mode))
		return create_file(output, error);
	if (S_ISBLK(file.st_mode))
		return fail(error, "'%s' is a block device; give -o a file.", output->path);
	return open_special(output, &file, error);
}

int output_open(struct output *output, const char *path, struct error *error)
{
	if (!path && stdout_is_own_pipe()) {
		notice("standard output is a pipe, so the recording goes there; -o perf.data makes a file.");
		path = "-";
	}
	*output = (struct output){ .path = path ?: "perf.data", .fd = -1 };
	if (!*output->path)
		return fail(error, "-o needs a file name.");
	if (!strcmp(output->path, "-"))
		return use_descriptor(output, STDOUT_FILENO, error);
	return open_path(output, error);
}

int output_commit(struct output *output, struct error *error)
{
	char old[PATH_MAX + sizeof(".old")];
	struct stat earlier;

	if (!output->temporary[0])
		return 0;

	snprintf(old, sizeof(old), "%s.old", output->path);
	if (!lstat(output->path, &earlier) && earlier.st_size && rename(output->path, old))
		return fail(error, "cannot rename the earlier '%s' to '%s': %s.", output->path, old,
			    strerror(errno));
	if (rename(output->temporary, output->path))
		return cannot_write(output, error);
	output->temporary[0] = '\0';
	return 0;
}

int output_close(struct output *output)
{
	if (output->temporary[0])
		unlink(output->temporary);
	return output->fd >= 0 && output->fd != STDERR_FILENO ? close(output->fd) : 0;
}
