// SPDX-License-Identifier: GPL-2.0
/*
 * storm KIND COUNT: tasks that come, go and change quickly. Each runs 200,000 instructions in
 * stormer(). The kinds:
 *	fork, exec	COUNT children, four at a time, which exit or exec
 *	thread-exec	COUNT execs in a row, each by a thread that is not the leader
 *	rename		COUNT changes of name, and no other work
 *	lend-pids	COUNT children; the pid of each is written to descriptor 9 once it is free
 *	borrow-pids	run the command that follows, and give each pid that it lends to a child
 *			which works in outsider()
 */
#include <linux/sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "workload.h"

#define TURNS	100000
#define AT_ONCE 4
#define LOAN_FD 9

static LANDMARK void stormer(void)
{
	spin(TURNS);
}

static LANDMARK void outsider(void)
{
	spin(TURNS);
}

static void reap(pid_t pid)
{
	int status;

	if (waitpid(pid, &status, 0) < 0 || status)
		errx(1, "a child failed");
}

/* Becomes `storm thread-exec *count`, which with 1 only does its work. */
static void *exec_self(void *count)
{
	char text[32];

	snprintf(text, sizeof(text), "%lu", *(unsigned long *)count);
	execl(program_invocation_name, program_invocation_name, "thread-exec", text, NULL);
	err(1, "exec");
}

static pid_t start_child(bool execs)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return pid;
	if (execs)
		exec_self(&(unsigned long){ 1 });
	stormer();
	_exit(0);
}

static void breed(unsigned long count, bool execs)
{
	for (unsigned long i = 0; i < count + AT_ONCE; i++) {
		if (i >= AT_ONCE)
			reap(-1);
		if (i < count)
			start_child(execs);
	}
}

static void lend_pids(unsigned long count)
{
	while (count--) {
		pid_t pid = start_child(false);

		reap(pid);
		if (write(LOAN_FD, &pid, sizeof(pid)) < 0 || read(LOAN_FD, &pid, sizeof(pid)) < 1)
			err(1, "lending a pid");
	}
}

static void borrow_pids(unsigned long count, char **command)
{
	pid_t lender, pid;
	struct clone_args with_pid = { .exit_signal = SIGCHLD,
				       .set_tid = (uintptr_t)&pid,
				       .set_tid_size = 1 };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || dup2(ends[1], LOAN_FD) < 0)
		err(1, "socketpair");
	lender = fork();
	if (!lender) {
		execvp(command[0], command);
		err(1, "%s", command[0]);
	}
	close(ends[1]);
	close(LOAN_FD);

	while (count--) {
		if (read(ends[0], &pid, sizeof(pid)) < 1)
			errx(1, "the lender has gone");
		if (!syscall(SYS_clone3, &with_pid, sizeof(with_pid))) {
			outsider();
			_exit(0);
		}
		reap(pid);
		if (write(ends[0], &pid, sizeof(pid)) < 0)
			err(1, "returning a pid");
	}
	reap(lender);
}

int main(int argc, char **argv)
{
	unsigned long count;

	if (argc < 3)
		errx(2, "usage: storm KIND COUNT");
	count = parse_count(argv[2]);
	program_invocation_name = realpath("/proc/self/exe", NULL);

	if (!strcmp(argv[1], "fork") || !strcmp(argv[1], "exec")) {
		breed(count, !strcmp(argv[1], "exec"));
	} else if (!strcmp(argv[1], "thread-exec")) {
		stormer();
		if (--count)
			pthread_join(start_thread(exec_self, &count), NULL);
	} else if (!strcmp(argv[1], "rename")) {
		while (count--)
			name_thread("renamed");
	} else if (!strcmp(argv[1], "lend-pids")) {
		lend_pids(count);
	} else if (!strcmp(argv[1], "borrow-pids") && argc > 3) {
		borrow_pids(count, argv + 3);
	} else {
		errx(2, "unknown kind '%s'", argv[1]);
	}
	return 0;
}
