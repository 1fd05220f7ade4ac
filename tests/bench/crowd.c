// SPDX-License-Identifier: GPL-2.0
/* crowd PROCESSES: start sleeping processes, print "ready", and end with them at a SIGTERM. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

int main(int argc, char **argv)
{
	unsigned long processes = only_count(argc, argv, "PROCESSES");
	sigset_t ending;
	int lifeline[2];
	char nothing;

	sigemptyset(&ending);
	sigaddset(&ending, SIGTERM);
	sigprocmask(SIG_BLOCK, &ending, NULL);
	if (pipe(lifeline))
		err(1, "pipe");

	while (processes--) {
		pid_t child = fork();

		if (child < 0)
			err(1, "fork");
		if (!child) {
			close(lifeline[1]);
			_exit(read(lifeline[0], &nothing, 1) != 0);
		}
	}
	puts("ready");
	fflush(stdout);

	sigwaitinfo(&ending, NULL);
	close(lifeline[1]);
	while (wait(NULL) > 0)
		continue;
	return 0;
}
