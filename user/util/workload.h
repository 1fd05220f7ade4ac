/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_WORKLOAD_H
#define UTIL_WORKLOAD_H

#include <sys/resource.h>
#include <sys/types.h>

#include "util/message.h"

/* The user's command. All zeros is none. */
struct workload {
	char *const *argv;
	pid_t pid;
	int gate; /* the child waits on this socket, and reports a failed exec through it */
	bool held;
	bool exited;

	/* wait4()'s, once exited. */
	int status;
	struct rusage usage;
};

/* Keeps messages out of a file that took a closed descriptor. The command finds it closed. */
void fill_standard_descriptors(void);

/* Forks a child that waits just before its exec. The child closes private_fd at once. */
int workload_fork(struct workload *workload, char *const *argv, bool stdout_to_stderr,
		  int private_fd, struct error *error);

/* Lets the child go, and returns once its exec has succeeded or failed. */
int workload_release(struct workload *workload, struct error *error);

bool workload_has_exited(struct workload *workload);

/* Ends the child if it still runs, and waits for it. A held one never starts the command. */
void workload_end(struct workload *workload);

/* As perf does: end the way the command did or, without one, by the signal that ended us. */
int workload_exit_status(const struct workload *workload, bool failed);

#endif
