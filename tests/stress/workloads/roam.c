// SPDX-License-Identifier: GPL-2.0
/*
 * roam ROUNDS TURNS [PAUSE_MS]: each round, visit every CPU to work in user and in kernel mode, and
 * then pause. It loads all CPUs, yet never needs more than one of the host's. For the last round
 * it takes the name "last-round".
 */
#include <sched.h>
#include <unistd.h>

#include "workload.h"

#define TURNS_A_CALL 1000

static LANDMARK void roamer(unsigned long turns)
{
	for (unsigned long done = 0; done < turns; done += TURNS_A_CALL) {
		spin(TURNS_A_CALL);
		getppid();
	}
}

static void visit(int cpu, unsigned long turns)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	/* This fails for a CPU that is offline. */
	if (!sched_setaffinity(0, sizeof(only), &only))
		roamer(turns);
}

int main(int argc, char **argv)
{
	long cpus = sysconf(_SC_NPROCESSORS_CONF);

	if (argc < 3)
		errx(2, "usage: roam ROUNDS TURNS [PAUSE_MS]");
	for (unsigned long rounds = parse_count(argv[1]); rounds; rounds--) {
		if (rounds == 1)
			name_thread("last-round");
		for (int cpu = 0; cpu < cpus; cpu++)
			visit(cpu, parse_count(argv[2]));
		if (argc > 3)
			usleep(1000 * parse_count(argv[3]));
	}
	return 0;
}
