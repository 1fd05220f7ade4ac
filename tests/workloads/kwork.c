// SPDX-License-Identifier: GPL-2.0
/* kwork JOB ROUNDS [JOB ROUNDS]...: have the test module run the jobs that tests/module lists. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "workload.h"

#define JOBS "/sys/kernel/debug/pmusamp_test"

int main(int argc, char **argv)
{
	int jobs;

	if (argc < 3 || argc % 2 == 0)
		errx(2, "usage: kwork JOB ROUNDS [JOB ROUNDS]...");
	jobs = open(JOBS, O_DIRECTORY);
	if (jobs < 0)
		err(1, "is pmusamp_test.ko loaded? %s", JOBS);

	for (int i = 1; i < argc; i += 2) {
		int job = openat(jobs, argv[i], O_WRONLY);

		if (job < 0 || dprintf(job, "%lu", parse_count(argv[i + 1])) < 0)
			err(1, "%s", argv[i]);
		close(job);
	}
	return 0;
}
