// SPDX-License-Identifier: GPL-2.0
/* rally ROUNDS: two processes pass a byte through pipes. On one CPU a round is two switches. */
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

int main(int argc, char **argv)
{
	unsigned long rounds = only_count(argc, argv, "ROUNDS");
	int there[2], back[2];
	char ball = 0;
	pid_t partner;

	if (pipe(there) || pipe(back))
		err(1, "pipe");
	partner = fork();
	if (partner < 0)
		err(1, "fork");

	while (rounds--) {
		if (partner && (write(there[1], &ball, 1) != 1 || read(back[0], &ball, 1) != 1))
			err(1, "serving");
		if (!partner && (read(there[0], &ball, 1) != 1 || write(back[1], &ball, 1) != 1))
			err(1, "returning");
	}
	return partner && waitpid(partner, NULL, 0) != partner;
}
