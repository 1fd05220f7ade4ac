// SPDX-License-Identifier: GPL-2.0
/*
 * The NMI watchdog holds the PMU, so a recording must pause it, and bring it back however the
 * recording ends. One that is switched on while we hold the PMU reads as on without running,
 * so it needs the same restart.
 *
 * A marker file is non-empty while a pause is owed a restart. Whoever may hold the PMU holds a
 * shared lock on it, and only the last to leave, who gets the exclusive lock, restarts the
 * watchdog. A supervisor process shares the recorder's lock and leaves in its stead if it dies.
 */
#include "client/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/buffer.h"

#define MARKER "/run/pmusamp.watchdog"

/* Not the recorder's name, so that `pkill -9 pmurec` spares it. */
#define SUPERVISOR_NAME "pmusamp-guard"

static bool watchdog_is_on(void)
{
	struct buffer text = {};
	bool on = !buffer_read_file(&text, AT_FDCWD, WATCHDOG_SYSCTL) && text.data[0] == '1';

	buffer_free(&text);
	return on;
}

static bool switch_watchdog(bool on)
{
	int fd = open(WATCHDOG_SYSCTL, O_WRONLY | O_CLOEXEC);
	bool done;

	if (fd < 0)
		return false;
	done = write(fd, on ? "1" : "0", 1) == 1;
	close(fd);
	return done;
}

static int open_marker(int flags)
{
	return open(MARKER, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600);
}

static bool restart_if_last(int marker, bool held_pmu)
{
	struct stat status;

	flock(marker, LOCK_UN);
	if (flock(marker, LOCK_EX | LOCK_NB) || fstat(marker, &status))
		return false;
	if (!status.st_size && !(held_pmu && watchdog_is_on()))
		return false;

	/* The marker covers the moment between the two writes as well. */
	return !ftruncate(marker, 1) && switch_watchdog(false) && switch_watchdog(true) &&
	       !ftruncate(marker, 0);
}

static void supervise(int marker, int recorder)
{
	struct pollfd death = { .fd = STDIN_FILENO, .events = POLLIN };
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	setsid();
	prctl(PR_SET_NAME, SUPERVISOR_NAME);

	/* Holding the recorder's socket would keep the recording alive, and its pipes open. */
	dup2(recorder, STDIN_FILENO);
	dup2(marker, STDOUT_FILENO);
	closefrom(STDERR_FILENO);

	/* A pidfd turns readable after the process's files are closed, so the PMU is free. */
	while (poll(&death, 1, -1) < 1)
		continue;
	restart_if_last(STDOUT_FILENO, true);
	_exit(0);
}

/* Returns once the supervisor is out of reach of signals to our process group. */
static pid_t start_supervisor(int marker)
{
	int recorder = pidfd_open(getpid(), 0);
	int detached[2];
	pid_t pid = -1;
	char nothing;

	if (recorder < 0)
		return -1;
	if (!pipe2(detached, O_CLOEXEC)) {
		pid = fork();
		if (!pid)
			supervise(marker, recorder);
		close(detached[1]);
		while (read(detached[0], &nothing, 1) > 0)
			continue;
		close(detached[0]);
	}
	close(recorder);
	return pid;
}

/* Without the right to switch the watchdog it does nothing. */
static void watchdog_guard(struct watchdog *watchdog)
{
	int marker = faccessat(AT_FDCWD, WATCHDOG_SYSCTL, W_OK, AT_EACCESS) ? -1 :
									      open_marker(O_CREAT);
	pid_t supervisor;

	if (marker < 0)
		return;
	supervisor = flock(marker, LOCK_SH) ? -1 : start_supervisor(marker);
	if (supervisor < 0)
		close(marker);
	else
		*watchdog = (struct watchdog){ .supervisor = supervisor, .marker = marker };
}

static int watchdog_pause(struct watchdog *watchdog)
{
	if (!watchdog->supervisor || ftruncate(watchdog->marker, 1))
		return -1;
	return switch_watchdog(false) ? 0 : -1;
}

int watchdog_claim(struct watchdog *watchdog, bool uses_pmu, start_fn *start, void *context,
		   struct error *error)
{
	int result;

	if (uses_pmu && !watchdog->supervisor)
		watchdog_guard(watchdog);
	result = start(context, error);
	if (result != -EBUSY || !watchdog_is_on())
		return result;

	if (watchdog_pause(watchdog))
		return fail(
			error,
			"the PMU is busy: the NMI watchdog holds it, and cannot be paused from here. As root: sysctl kernel.nmi_watchdog=0");
	result = start(context, error);
	if (!result)
		notice("the NMI watchdog is paused until the recording ends.");
	return result;
}

void watchdog_release(struct watchdog *watchdog)
{
	int marker = watchdog->supervisor ? watchdog->marker : open_marker(0);

	if (marker < 0)
		return;
	restart_if_last(marker, watchdog->supervisor);
	if (watchdog->supervisor) {
		kill(watchdog->supervisor, SIGKILL);
		waitpid(watchdog->supervisor, NULL, 0);
	}
	close(marker);
	*watchdog = (struct watchdog){};
}
