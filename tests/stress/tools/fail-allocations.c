// SPDX-License-Identifier: GPL-2.0
/*
 * fail-allocations [PID]: start a recording with the first allocation failing, then the second, and
 * so on until none is left. They are this process's, or those of the kernel thread PID.
 */
#include <fcntl.h>

#include "link.h"

static unsigned long refused, survived;

/* Returns whether the countdown had run out. If not, it may do so in these very calls. */
static bool end_countdown(int control)
{
	char left = '?';

	if (pread(control, &left, 1, 0) < 0 && errno != EFAULT)
		err(1, "fail-nth");
	while (write(control, "0", 1) < 0)
		if (errno != EFAULT)
			err(1, "fail-nth");
	return left == '0';
}

/* Returns whether there was an nth allocation. */
static bool fail_one(int control, long nth, uint32_t features)
{
	struct nlmsghdr *message;
	struct link link;
	char text[32];
	bool failed;
	int error;

	link_open(&link);
	message = link_rich_start(&link, features);
	if (write(control, text, snprintf(text, sizeof(text), "%ld", nth)) < 0)
		err(1, "fail-nth");
	error = link_ask(&link, message);
	failed = end_countdown(control);

	if (error && !failed)
		errx(1, "error %d with no failure, after allocation %ld", error, nth - 1);
	/* Copies and netlink's own buffers count too, and fail with the last two. */
	if (error && error != ENOMEM && error != EFAULT && error != ENOBUFS)
		errx(1, "allocation %ld: error %d", nth, error);
	if (!error && !link_record(&link, 100000))
		errx(1, "allocation %ld: the recording has no samples", nth);
	link_close(&link);

	if (read_number("/sys/module/pmusamp/refcnt"))
		errx(1, "allocation %ld: the module is still in use", nth);
	refused += error == ENOMEM;
	survived += failed && !error;
	return failed;
}

int main(int argc, char **argv)
{
	uint32_t features = link_features();
	char path[64];
	int control;

	snprintf(path, sizeof(path), "/proc/%s/fail-nth", argc > 1 ? argv[1] : "self");
	control = open(path, O_RDWR);
	if (control < 0)
		err(1, "%s", path);
	for (long nth = 1; fail_one(control, nth, features); nth++)
		continue;
	printf("refused %lu\nsurvived %lu\n", refused, survived);
	return 0;
}
