// SPDX-License-Identifier: GPL-2.0
#include "util/workload.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/signals.h"

void fill_standard_descriptors(void)
{
	int fd;

	do {
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

static void exec_when_released(char *const *argv, int gate)
{
	char go;

	if (read(gate, &go, sizeof(go)) == sizeof(go)) {
		execvp(argv[0], argv);
		send(gate, &errno, sizeof(errno), MSG_NOSIGNAL);
	}
	_exit(EXIT_REFUSED);
}

int workload_fork(struct workload *workload, char *const *argv, bool stdout_to_stderr,
		  int private_fd, struct error *error)
{
	int gate[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate))
		return fail(error, "cannot start '%s': %s.", argv[0], strerror(errno));

	pid = fork();
	if (!pid) {
		signals_restore();
		close(private_fd);
		close(gate[0]);
		if (stdout_to_stderr)
			dup2(STDERR_FILENO, STDOUT_FILENO);
		exec_when_released(argv, gate[1]);
	}
	close(gate[1]);
	if (pid < 0) {
		close(gate[0]);
		return fail(error, "cannot start '%s': %s.", argv[0], strerror(errno));
	}
	*workload = (struct workload){ .argv = argv, .pid = pid, .gate = gate[0], .held = true };
	return 0;
}

static void close_gate(struct workload *workload)
{
	close(workload->gate);
	workload->held = false;
}

int workload_release(struct workload *workload, struct error *error)
{
	int exec_errno = 0;

	/* A successful exec closes the child's end, and the read finds nothing. */
	if (send(workload->gate, "", 1, MSG_NOSIGNAL) < 0 ||
	    read(workload->gate, &exec_errno, sizeof(exec_errno)) < 0)
		exec_errno = ESRCH;
	close_gate(workload);
	if (exec_errno)
		return fail(error, "cannot run '%s': %s.", workload->argv[0], strerror(exec_errno));
	return 0;
}

static bool reap(struct workload *workload, int flags)
{
	if (!workload->exited)
		workload->exited = wait4(workload->pid, &workload->status, flags,
					 &workload->usage) != 0;
	return workload->exited;
}

bool workload_has_exited(struct workload *workload)
{
	return workload->pid && reap(workload, WNOHANG);
}

void workload_end(struct workload *workload)
{
	if (!workload->pid || workload_has_exited(workload))
		return;
	if (workload->held)
		close_gate(workload);
	kill(workload->pid, SIGTERM);
	kill(workload->pid, SIGCONT);
	reap(workload, 0);
}

int workload_exit_status(const struct workload *workload, bool failed)
{
	if (workload->pid && !failed) {
		if (WIFSIGNALED(workload->status))
			die_by_signal(WTERMSIG(workload->status));
		return WEXITSTATUS(workload->status);
	}
	if (signals_ending())
		die_by_signal(signals_ending());
	return failed ? EXIT_REFUSED : 0;
}
