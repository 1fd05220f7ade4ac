// SPDX-License-Identifier: GPL-2.0
#include "pmurec/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mntent.h>
#include <string.h>

/* The result is valid until the next call. */
static const char *find_hierarchy(void)
{
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	const struct mntent *mount;

	if (!mounts)
		return NULL;
	do {
		mount = getmntent(mounts);
	} while (mount && strcmp(mount->mnt_type, "cgroup2") != 0);
	endmntent(mounts);
	return mount ? mount->mnt_dir : NULL;
}

int cgroup_open(struct word name, int *fd, struct error *error)
{
	const char *hierarchy = find_hierarchy();
	char path[PATH_MAX];

	if (!hierarchy)
		return fail(error, "-G needs cgroup version 2, which is not mounted.");
	if (snprintf(path, sizeof(path), "%s/%.*s", hierarchy, (int)name.length, name.text) >=
	    (int)sizeof(path))
		return fail(error, "the name of the cgroup '%.*s' is too long.", WORD_ARGS(name));

	*fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (*fd < 0)
		return fail(error, "cannot open the cgroup '%.*s' in %s: %s.", WORD_ARGS(name),
			    hierarchy, strerror(errno));
	return 0;
}
