// SPDX-License-Identifier: GPL-2.0
/*
 * kill-recorder SEED ROUNDS COMMAND...: run a recording of `tick` into perf.data, and kill the
 * recorder or its process group at a random moment of its life. Then wait for the PMU to be free
 * and the watchdog to run. The file becomes ROUND.data, and a line says "ROUND TICKS DUE": the
 * ticks that were done, and those done over half a second before the kill.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

#include "tool.h"

#define MAY_BE_LOST (500 * MILLISECOND)
#define TICK_FD	    9

struct recorder {
	pid_t pid;
	int ticks;
};

static struct recorder launch(char **command)
{
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK))
		err(1, "pipe");
	pid = fork();
	if (pid < 0)
		err(1, "fork");
	setpgid(pid, 0);
	if (!pid) {
		dup2(ends[1], TICK_FD);
		execvp(command[0], command);
		err(1, "%s", command[0]);
	}
	close(ends[1]);
	return (struct recorder){ pid, ends[0] };
}

/* A recorder that ended by itself must have succeeded, whatever became of the one before. */
static void reap(const struct recorder *recorder)
{
	int status;

	if (waitpid(recorder->pid, &status, 0) < 0)
		err(1, "waitpid");
	if (status && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL))
		errx(1, "the recorder ended with status %#x", status);
}

static uint64_t time_whole_run(char **command)
{
	uint64_t began = now_ns();
	struct recorder recorder = launch(command);

	reap(&recorder);
	close(recorder.ticks);
	unlink("perf.data");
	return now_ns() - began;
}

static void await_recovery(unsigned long round)
{
	for (int tries = 0; read_number("/sys/module/pmusamp/refcnt") || !watchdog_runs();
	     tries++) {
		if (tries == 3000)
			errx(1, "round %lu: the PMU is held, or the watchdog doesn't run", round);
		sleep_ns(20 * MILLISECOND);
	}
}

static void kill_once(char **command, unsigned long round, uint64_t lifetime)
{
	struct recorder recorder = launch(command);
	unsigned long ticks = 0, due = 0;
	uint64_t killed, tick;
	char name[32];

	sleep_ns(random_below(lifetime));
	killed = now_ns();
	kill(one_in(2) ? recorder.pid : -recorder.pid, SIGKILL);
	reap(&recorder);
	await_recovery(round);
	kill(-recorder.pid, SIGKILL);

	while (read(recorder.ticks, &tick, sizeof(tick)) == sizeof(tick)) {
		ticks += tick < killed;
		due += tick + MAY_BE_LOST < killed;
	}
	close(recorder.ticks);

	snprintf(name, sizeof(name), "%lu.data", round);
	if (rename("perf.data", name) && errno != ENOENT)
		err(1, "round %lu: perf.data", round);
	printf("%lu %lu %lu\n", round, ticks, due);
}

int main(int argc, char **argv)
{
	unsigned long rounds = seeded_rounds(argc, argv);
	uint64_t lifetime;

	/* The first run also fills the page cache. */
	time_whole_run(argv + 3);
	lifetime = time_whole_run(argv + 3);
	for (unsigned long round = 1; round <= rounds; round++)
		kill_once(argv + 3, round, lifetime);
	time_whole_run(argv + 3);
	return 0;
}
