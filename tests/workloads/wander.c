// SPDX-License-Identifier: GPL-2.0
/*
 * wander ROUNDS: the threads "east" and "west" each open two calls of their own, once, and then
 * spin in roam(), giving way to each other and moving to the next CPU every round.
 */
#include <sched.h>

#include "workload.h"

#define TURNS 20000

static unsigned long rounds;
static cpu_set_t allowed;

static void move_to_next_cpu(void)
{
	int cpu = sched_getcpu();
	cpu_set_t next;

	do {
		cpu = (cpu + 1) % CPU_SETSIZE;
	} while (!CPU_ISSET(cpu, &allowed));
	CPU_ZERO(&next);
	CPU_SET(cpu, &next);
	if (sched_setaffinity(0, sizeof(next), &next))
		err(1, "sched_setaffinity");
}

static LANDMARK void roam(void)
{
	for (unsigned long round = 0; round < rounds; round++) {
		spin(TURNS);
		sched_yield();
		spin(TURNS);
		move_to_next_cpu();
	}
}

#define WANDERER(name)                                   \
	static LANDMARK void name##_inner(void)          \
	{                                                \
		roam();                                  \
	}                                                \
	static LANDMARK void *name##_outer(void *unused) \
	{                                                \
		name_thread(#name);                      \
		name##_inner();                          \
		return unused;                           \
	}

WANDERER(east)
WANDERER(west)

int main(int argc, char **argv)
{
	pthread_t west;

	rounds = only_count(argc, argv, "ROUNDS");
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		err(1, "sched_getaffinity");
	west = start_thread(west_outer, NULL);
	east_outer(NULL);
	return pthread_join(west, NULL);
}
