// SPDX-License-Identifier: GPL-2.0
/* brood CHILDREN PROGRAM [ARGUMENT]...: run the program that many times, one after another. */
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

int main(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "usage: brood CHILDREN PROGRAM [ARGUMENT]...");

	for (unsigned long left = parse_count(argv[1]); left; left--) {
		pid_t child;
		int status;

		errno = posix_spawnp(&child, argv[2], NULL, NULL, &argv[2], environ);
		if (errno)
			err(1, "%s", argv[2]);
		if (waitpid(child, &status, 0) != child || status)
			errx(1, "%s failed", argv[2]);
	}
	return 0;
}
