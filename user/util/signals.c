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

/* What we inherited. */
static sigset_t changed, inherited_mask;
static struct sigaction inherited[NSIG];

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

static void change(int number, const struct sigaction *action)
{
	sigaction(number, action, &inherited[number]);
	sigaddset(&changed, number);
}

int signals_catch(struct error *error)
{
	static const int caught[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	const struct sigaction ignore = { .sa_handler = SIG_IGN };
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
			change(caught[i], &action);
	sigprocmask(SIG_UNBLOCK, &action.sa_mask, &inherited_mask);

	change(SIGPIPE, &ignore);
	change(SIGXFSZ, &ignore);
	return wakeup_fd;
}

void signals_restore(void)
{
	if (sigisemptyset(&changed))
		return;
	for (int number = 1; number < NSIG; number++)
		if (sigismember(&changed, number) == 1)
			sigaction(number, &inherited[number], NULL);
	sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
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
