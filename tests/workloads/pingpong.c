// SPDX-License-Identifier: GPL-2.0
/*
 * pingpong ROUNDS: the threads "ping" and "pong" take turns on one CPU. In a turn each makes
 * eight indirect calls to its own target, too few to fill the CPU's branch records.
 */
#include <sched.h>
#include <semaphore.h>

#include "workload.h"

#define CALLS 8
#define TURNS 500

struct player {
	const char *name;
	void (*volatile target)(void);
	struct player *opponent;
	sem_t turn;
};

static unsigned long rounds;

static LANDMARK void ping_target(void)
{
	spin(TURNS);
}

static LANDMARK void pong_target(void)
{
	spin(TURNS);
}

static void *play(void *argument)
{
	struct player *player = argument;

	name_thread(player->name);
	for (unsigned long round = 0; round < rounds; round++) {
		sem_wait(&player->turn);
		for (int i = 0; i < CALLS; i++)
			player->target();
		sem_post(&player->opponent->turn);
	}
	return NULL;
}

static void stay_on_this_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus))
		err(1, "sched_setaffinity");
}

int main(int argc, char **argv)
{
	struct player ping = { .name = "ping", .target = ping_target };
	struct player pong = { .name = "pong", .target = pong_target, .opponent = &ping };
	pthread_t thread;

	rounds = only_count(argc, argv, "ROUNDS");
	ping.opponent = &pong;
	sem_init(&ping.turn, 0, 1);
	sem_init(&pong.turn, 0, 0);
	stay_on_this_cpu();

	thread = start_thread(play, &pong);
	play(&ping);
	return pthread_join(thread, NULL);
}
