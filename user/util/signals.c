// SPDX-License-Identifier: GPL-2.0
#include "util/signals.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <unistd.h>

/* timeout(1) and sudo deliver one request twice; a later one means "give up waiting". */
#define INSIST_AFTER_NS (2 * NSEC_PER_SEC)

static volatile sig_atomic_t ending;
static uint64_t ending_since;
static int wakeup_fd;

static void on_signal(int number)
{
	int saved_errno = errno;

	if (number != SIGCHLD) {
		if (!ending) {
			ending = number;
			ending_since = monotonic_ns();
		} else if (monotonic_ns() - ending_since > INSIST_AFTER_NS) {
			die_by_signal(number);
		}
	}
	eventfd_write(wakeup_fd, 1);
	errno = saved_errno;
}

int signals_catch(struct error *error)
{
	static const int caught[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	struct sigaction hangup;

	wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (wakeup_fd < 0)
		return fail(error, "cannot create an eventfd: %s.", strerror(errno));

	sigemptyset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		sigaddset(&action.sa_mask, caught[i]);

	/* nohup is obeyed. An ignored SIGINT is not: shells give it to every background job. */
	sigaction(SIGHUP, NULL, &hangup);
	for (size_t i = 0; i < ARRAY_SIZE(caught); i++)
		if (caught[i] != SIGHUP || hangup.sa_handler != SIG_IGN)
			sigaction(caught[i], &action, NULL);
	sigprocmask(SIG_UNBLOCK, &action.sa_mask, NULL);

	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	return wakeup_fd;
}

int signals_ending(void)
{
	return ending;
}

void die_by_signal(int number)
{
	sigset_t set;

	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(number);

	/* The first process of a pid namespace survives its own signals. */
	_exit(128 + number);
}
