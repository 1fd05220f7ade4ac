// SPDX-License-Identifier: GPL-2.0
#include "pmurec/keepsakes.h"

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

#define MAX_KEEPSAKES	  8192
#define SPARE_DESCRIPTORS 128
#define MAX_COPY_SIZE	  (4LL << 30)

struct watch {
	struct keepsake *keepsake;
	pid_t pid;
	uint64_t cpu_time;
};

/* The command was forked earlier, and keeps its own limit. */
static bool can_hold(size_t count)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	return count <= MAX_KEEPSAKES && count + SPARE_DESCRIPTORS <= limit.rlim_max &&
	       !setrlimit(RLIMIT_NOFILE, &limit);
}

struct keepsake *keepsakes_add(struct keepsakes *keepsakes, int fd, const char *name,
			       const struct build_id *id)
{
	size_t size = strlen(name) + 1;
	struct keepsake *keepsake;

	if (!can_hold(keepsakes->count + 1))
		return NULL;
	keepsake = malloc(sizeof(*keepsake) + size);
	if (!keepsake)
		return NULL;
	*keepsake = (struct keepsake){ .next = keepsakes->first, .fd = fd, .id = *id };
	memcpy(keepsake->name, name, size);
	keepsakes->first = keepsake;
	keepsakes->count++;
	return keepsake;
}

/* It is 0 once the process has gone. */
static uint64_t cpu_time_of(pid_t pid)
{
	clockid_t clock;

	return clock_getcpuclockid(pid, &clock) ? 0 : clock_ns(clock);
}

void keepsakes_watch(struct keepsakes *keepsakes, struct keepsake *keepsake, pid_t pid)
{
	struct watch watch = { keepsake, pid, cpu_time_of(pid) };

	if (!keepsake->wanted)
		buffer_put(&keepsakes->watches, &watch, sizeof(watch));
}

static void settle_watches(struct keepsakes *keepsakes)
{
	const struct watch *watches = (struct watch *)keepsakes->watches.data;

	for (size_t i = 0; i < keepsakes->watches.size / sizeof(*watches); i++)
		if (!watches[i].keepsake->wanted)
			watches[i].keepsake->wanted = cpu_time_of(watches[i].pid) !=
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

static int copy_contents(const struct keepsake *keepsake, int copy)
{
	struct build_id id;
	off_t offset = 0;
	ssize_t sent;

	do {
		sent = sendfile(copy, keepsake->fd, &offset, INT_MAX);
	} while (sent > 0);
	if (sent < 0)
		return -1;

	id = mapped_file_build_id(copy);
	errno = ESTALE;
	return memcmp(&id, &keepsake->id, sizeof(id)) ? -1 : 0;
}

static int copy_to(const struct keepsake *keepsake, int home, char *path)
{
	struct stat status;
	int copy, result;

	if (fstat(keepsake->fd, &status) || status.st_size > MAX_COPY_SIZE) {
		errno = EFBIG;
		return -1;
	}
	make_parents(home, path);
	unlinkat(home, path, 0);
	copy = openat(home, path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (copy < 0)
		return -1;
	result = copy_contents(keepsake, copy);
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
static int store(const struct keepsake *keepsake, int home)
{
	char id[2 * BUILD_ID_MAX + 1], link[NAME_MAX], path[PATH_MAX];

	for (size_t i = 0; i < keepsake->id.size; i++)
		sprintf(id + 2 * i, "%02x", keepsake->id.bytes[i]);
	snprintf(link, sizeof(link), ".debug/.build-id/%.2s/%s", id, id + 2);
	snprintf(path, sizeof(path), "%s/elf", link);
	if (!faccessat(home, path, F_OK, 0))
		return 0;

	snprintf(path, sizeof(path), ".debug/[pmusamp]/%s/elf", id);
	if (copy_to(keepsake, home, path))
		return -1;
	snprintf(path, sizeof(path), "../../[pmusamp]/%s", id);
	make_parents(home, link);
	unlinkat(home, link, 0);
	return symlinkat(path, home, link) ? -1 : 1;
}

void keepsakes_store(struct keepsakes *keepsakes)
{
	const char *directory = getenv("HOME") ?: ".";
	size_t copied = 0;
	int home;

	if (!keepsakes->first)
		return;
	settle_watches(keepsakes);
	home = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
	for (const struct keepsake *keepsake = keepsakes->first; keepsake;
	     keepsake = keepsake->next) {
		int result = keepsake->wanted ? store(keepsake, home) : 0;

		if (result < 0)
			notice("cannot copy '%s' to %s/.debug: %s. Its samples may not resolve.",
			       keepsake->name, directory, strerror(home < 0 ? ENOENT : errno));
		else
			copied += result;
	}
	if (home >= 0)
		close(home);
	if (copied)
		notice("files that were deleted or are a container's, copied to %s/.debug: %zu.",
		       directory, copied);
}

void keepsakes_free(struct keepsakes *keepsakes)
{
	while (keepsakes->first) {
		struct keepsake *keepsake = keepsakes->first;

		keepsakes->first = keepsake->next;
		close(keepsake->fd);
		free(keepsake);
	}
	buffer_free(&keepsakes->watches);
}
