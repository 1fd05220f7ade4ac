// SPDX-License-Identifier: GPL-2.0
#include "pmurec/held_files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "pmurec/mapped_file.h"
#include "util/message.h"

#define MAX_HELD_FILES	  8192
#define SPARE_DESCRIPTORS 128
#define MAX_COPY_SIZE	  (4LL << 30)

struct watch {
	struct held_file *held;
	pid_t pid;
	uint64_t cpu_time;
};

/* The command was forked earlier, and keeps its own limit. */
static bool can_hold(size_t count)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	return count <= MAX_HELD_FILES && count + SPARE_DESCRIPTORS <= limit.rlim_max &&
	       !setrlimit(RLIMIT_NOFILE, &limit);
}

struct held_file *held_files_add(struct held_files *held_files, int fd, const char *name,
				 const struct build_id *id)
{
	size_t size = strlen(name) + 1;
	struct held_file *held;

	if (!can_hold(held_files->count + 1))
		return NULL;
	held = malloc(sizeof(*held) + size);
	if (!held)
		return NULL;
	*held = (struct held_file){ .next = held_files->first, .fd = fd, .id = *id };
	memcpy(held->name, name, size);
	held_files->first = held;
	held_files->count++;
	return held;
}

/* It is 0 once the process has gone. */
static uint64_t cpu_time_of(pid_t pid)
{
	clockid_t clock;

	return clock_getcpuclockid(pid, &clock) ? 0 : clock_ns(clock);
}

void held_files_watch(struct held_files *held_files, struct held_file *held, pid_t pid)
{
	struct watch watch = { held, pid, cpu_time_of(pid) };

	if (!held->wanted)
		buffer_put(&held_files->watches, &watch, sizeof(watch));
}

static void settle_watches(struct held_files *held_files)
{
	const struct watch *watches = (struct watch *)held_files->watches.data;

	for (size_t i = 0; i < held_files->watches.size / sizeof(*watches); i++)
		if (!watches[i].held->wanted)
			watches[i].held->wanted = cpu_time_of(watches[i].pid) !=
						  watches[i].cpu_time;
}

static void make_parents(int directory, char *path)
{
	for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdirat(directory, path, 0700);
		*slash = '/';
	}
}

static int copy_contents(const struct held_file *held, int copy)
{
	struct build_id id;
	off_t offset = 0;
	ssize_t sent;

	do {
		sent = sendfile(copy, held->fd, &offset, INT_MAX);
	} while (sent > 0);
	if (sent < 0)
		return -1;

	id = mapped_file_build_id(copy);
	errno = ESTALE;
	return memcmp(&id, &held->id, sizeof(id)) ? -1 : 0;
}

static int copy_to(const struct held_file *held, int home, char *path)
{
	struct stat status;
	int copy, result;

	if (fstat(held->fd, &status) || status.st_size > MAX_COPY_SIZE) {
		errno = EFBIG;
		return -1;
	}
	make_parents(home, path);
	unlinkat(home, path, 0);
	copy = openat(home, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (copy < 0)
		return -1;
	result = copy_contents(held, copy);
	if (close(copy) || result) {
		unlinkat(home, path, 0);
		return -1;
	}
	return 0;
}

/*
 * perf's layout is .debug/NAME/ID/elf, and a link to its directory from .debug/.build-id. Readers
 * go by the link, so it comes last. NAME is fixed, as a process can give its file any name, ".."
 * included. Returns how many files it copied, or -1.
 */
static int store(const struct held_file *held, int home)
{
	char id[2 * BUILD_ID_MAX + 1], link[NAME_MAX], path[PATH_MAX];

	for (size_t i = 0; i < held->id.size; i++)
		sprintf(id + 2 * i, "%02x", held->id.bytes[i]);
	snprintf(link, sizeof(link), ".debug/.build-id/%.2s/%s", id, id + 2);
	snprintf(path, sizeof(path), "%s/elf", link);
	if (!faccessat(home, path, F_OK, 0))
		return 0;

	snprintf(path, sizeof(path), ".debug/[pmusamp]/%s/elf", id);
	if (copy_to(held, home, path))
		return -1;
	snprintf(path, sizeof(path), "../../[pmusamp]/%s", id);
	make_parents(home, link);
	unlinkat(home, link, 0);
	return symlinkat(path, home, link) ? -1 : 1;
}

void held_files_store(struct held_files *held_files)
{
	const char *directory = getenv("HOME") ?: ".";
	size_t copied = 0;
	int home;

	if (!held_files->first)
		return;
	settle_watches(held_files);
	home = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	for (const struct held_file *held = held_files->first; held; held = held->next) {
		int result = !held->wanted ? 0 : home < 0 ? -1 : store(held, home);

		if (result < 0)
			notice("cannot copy '%s' to %s/.debug: %s. Its samples may not resolve.",
			       held->name, directory, strerror(home < 0 ? ENOENT : errno));
		else
			copied += result;
	}
	if (home >= 0)
		close(home);
	if (copied)
		notice("files that were deleted or are a container's, copied to %s/.debug: %zu.",
		       directory, copied);
}

void held_files_free(struct held_files *held_files)
{
	while (held_files->first) {
		struct held_file *held = held_files->first;

		held_files->first = held->next;
		close(held->fd);
		free(held);
	}
	buffer_free(&held_files->watches);
}
