// SPDX-License-Identifier: GPL-2.0
/*
 * family TURNS: five tasks, each of which spins for TURNS in a function with its own name.
 *
 * "parent" starts the thread "early", prints both ids and waits for its input to end. Only then
 * does it start the thread "late" and the process "child", which starts the thread "nephew".
 */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

static unsigned long turns;
static pthread_barrier_t gate;

#define MEMBER(name)                                    \
	static LANDMARK void *name##_work(void *unused) \
	{                                               \
		name_thread(#name);                     \
		spin(turns);                            \
		return unused;                          \
	}

MEMBER(parent)
MEMBER(early)
MEMBER(late)
MEMBER(child)
MEMBER(nephew)

static void *wait_at_gate(void *unused)
{
	printf("%d %d\n", getpid(), gettid());
	fflush(stdout);
	pthread_barrier_wait(&gate);
	return early_work(unused);
}

static pid_t start_child(void)
{
	pid_t child = fork();
	pthread_t nephew;

	if (child < 0)
		err(1, "fork");
	if (child)
		return child;

	nephew = start_thread(nephew_work, NULL);
	child_work(NULL);
	pthread_join(nephew, NULL);
	_exit(0);
}

int main(int argc, char **argv)
{
	pthread_t early, late;
	pid_t child;
	char byte;

	turns = only_count(argc, argv, "TURNS");
	pthread_barrier_init(&gate, NULL, 2);
	early = start_thread(wait_at_gate, NULL);
	while (read(STDIN_FILENO, &byte, 1) > 0)
		;
	pthread_barrier_wait(&gate);

	child = start_child();
	late = start_thread(late_work, NULL);
	parent_work(NULL);

	pthread_join(early, NULL);
	pthread_join(late, NULL);
	return waitpid(child, NULL, 0) != child;
}
