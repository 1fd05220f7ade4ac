// SPDX-License-Identifier: GPL-2.0
/* tick TICKS: every 20 ms, run 100,000 instructions and write the time to descriptor 9. */
#include <stdint.h>
#include <time.h>
#include <unistd.h>

#include "workload.h"

#define TICK_FD 9

static LANDMARK void tick(void)
{
	struct timespec time;
	uint64_t ns;

	spin(50000);
	clock_gettime(CLOCK_MONOTONIC, &time);
	ns = time.tv_sec * 1000000000ULL + time.tv_nsec;
	if (write(TICK_FD, &ns, sizeof(ns)) < 0)
		err(1, "write");
}

int main(int argc, char **argv)
{
	for (unsigned long ticks = only_count(argc, argv, "TICKS"); ticks; ticks--) {
		tick();
		usleep(20000);
	}
	return 0;
}
