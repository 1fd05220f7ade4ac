// SPDX-License-Identifier: GPL-2.0
/* Each run's life, from claiming the PMU to the last reading. */
#include "pmustat/counting.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <sys/wait.h>

#include "client/targets.h"
#include "util/signals.h"

/* How often to look whether the tasks of -p and -t have gone. */
#define TARGET_CHECK_NS (100 * NS_PER_MS)

static int send_start(void *context, struct error *error)
{
	struct counting *counting = context;
	struct event *culprit;

	return client_start(&counting->client, &counting->plan.request, &culprit, error);
}

static int fork_command(struct counting *counting, struct error *error)
{
	struct pid_list *pids = &counting->plan.request.pids;

	if (workload_fork(&counting->workload, counting->options.command, false,
			  client_fd(&counting->client), error))
		return -1;
	if (counting->plan.counts_command) {
		pids->pids[0] = counting->workload.pid;
		pids->count = 1;
	}
	return 0;
}

static int start(struct counting *counting, struct error *error)
{
	const struct options *options = &counting->options;
	struct client *client = &counting->client;
	struct plan *plan = &counting->plan;

	if (client_open(client, error))
		return -1;
	if (!counting->report.totals.runs && plan_fit(plan, options, &client->machine, error))
		return -1;
	if (options->command && fork_command(counting, error))
		return -1;
	if (watchdog_claim(&counting->watchdog, request_uses_pmu(&plan->request), send_start,
			   counting, error))
		return -1;
	/* Only now, so that a refusal leaves an earlier file alone. */
	if (report_open(&counting->report, error) || client_ask(client, PMUSAMP_CMD_ENABLE, error))
		return -1;

	counting->started_ns = monotonic_ns();
	counting->taken_ns = counting->started_ns;
	memset(counting->taken, 0, sizeof(counting->taken));
	return options->command ? workload_release(&counting->workload, error) : 0;
}

/* Takes what has been counted since the last call. With -I, prints it. */
static int take_counts(struct counting *counting, uint64_t now_ns, struct error *error)
{
	struct report *report = &counting->report;
	struct client *client = &counting->client;

	if (client_ask(client, PMUSAMP_CMD_READ, error))
		return -1;
	if (counting->options.interval_ms)
		report->totals = (struct totals){};
	totals_add(&report->totals, &counting->plan.request.list, counting->taken, client->counts,
		   now_ns - counting->taken_ns);
	memcpy(counting->taken, client->counts, sizeof(counting->taken));
	counting->taken_ns = now_ns;

	report->interval_end = (double)(now_ns - counting->started_ns) / NSEC_PER_SEC;
	return counting->options.interval_ms ? report_print(report, error) : 0;
}

static bool watches_targets(const struct counting *counting)
{
	return !counting->options.command && request_has_targets(&counting->plan.request);
}

static bool is_over(struct counting *counting)
{
	return signals_ending() || workload_has_exited(&counting->workload) ||
	       (watches_targets(counting) && !targets_remain(&counting->plan.request));
}

/* Intervals keep to their grid, however late one of them was printed. */
static uint64_t next_interval_ns(const struct counting *counting)
{
	uint64_t length = counting->options.interval_ms * NS_PER_MS;

	if (!length)
		return UINT64_MAX;
	return counting->taken_ns + length - (counting->taken_ns - counting->started_ns) % length;
}

/* Returns false if the run is over before the deadline. */
static bool wait_until(struct counting *counting, uint64_t deadline_ns)
{
	struct pollfd wakeup = { .fd = counting->wakeup_fd, .events = POLLIN };
	uint64_t longest = watches_targets(counting) ? TARGET_CHECK_NS : INT32_MAX * NS_PER_MS;

	while (!is_over(counting)) {
		uint64_t now = monotonic_ns();
		uint64_t nap = MIN(deadline_ns - now, longest);
		struct timespec timeout = { nap / NSEC_PER_SEC, nap % NSEC_PER_SEC };
		eventfd_t wakeups;

		if (now >= deadline_ns)
			return true;
		if (ppoll(&wakeup, 1, &timeout, NULL) > 0)
			eventfd_read(wakeup.fd, &wakeups);
	}
	return false;
}

static int count_once(struct counting *counting, struct error *error)
{
	uint64_t now_ns;

	if (start(counting, error))
		return -1;
	while (wait_until(counting, next_interval_ns(counting)) &&
	       counting->report.intervals + 1 != counting->options.max_intervals)
		if (take_counts(counting, monotonic_ns(), error))
			return -1;

	now_ns = monotonic_ns();
	if (client_ask(&counting->client, PMUSAMP_CMD_STOP, error))
		return -1;
	return take_counts(counting, now_ns, error);
}

/* A command that a signal killed is not run again. */
static bool runs_again(const struct counting *counting)
{
	return counting->report.totals.runs < counting->options.runs && !signals_ending() &&
	       !WIFSIGNALED(counting->workload.status);
}

int counting_run(struct counting *counting, struct error *error)
{
	struct report *report = &counting->report;
	int result;

	report->options = &counting->options;
	report->plan = &counting->plan;
	counting->wakeup_fd = signals_catch(error);
	if (counting->wakeup_fd < 0)
		return -1;

	do {
		result = count_once(counting, error);
		client_close(&counting->client);
	} while (!result && runs_again(counting));
	watchdog_release(&counting->watchdog);
	if (counting->workload.exited)
		report->usage = &counting->workload.usage;

	/* The runs that were made are worth having even if a later one failed. */
	if (report->totals.runs && !counting->options.interval_ms && report_print(report, error))
		return -1;
	return result;
}
