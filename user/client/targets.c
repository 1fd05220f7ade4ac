// SPDX-License-Identifier: GPL-2.0
/* The tasks of -p, -t and -u: which they are, and whether they still run. */
#include "client/targets.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "util/proc.h"

static bool exists(uint32_t id)
{
	return !kill((pid_t)id, 0) || errno != ESRCH;
}

static bool is_running(uint32_t id, bool whole_process)
{
	struct buffer text = {};
	const char *status;
	bool running;

	if (!exists(id))
		return false;

	/* A zombie takes signals too. A process lives on behind one while it has other threads. */
	status = tasks_visible() ? read_task_file(&text, id, "status") : NULL;
	running = !status || !strstr(status, "\nState:\tZ") ||
		  (whole_process && status_field(status, "\nThreads:") > 1);
	buffer_free(&text);
	return running;
}

static void explain_missing(const struct pid_list *list, bool whole_process, struct error *error)
{
	for (size_t i = 0; i < list->count; i++) {
		if (!is_running(list->pids[i], whole_process)) {
			error_set(error, "cannot attach to %u: no such %s.", list->pids[i],
				  whole_process ? "process" : "thread");
			return;
		}
	}
}

void targets_explain_missing(const struct request *request, struct error *error)
{
	explain_missing(&request->tids, false, error);
	explain_missing(&request->pids, true, error);
}

static bool any_running(struct pid_list *list, bool whole_process)
{
	while (list->count && !is_running(list->pids[list->count - 1], whole_process))
		list->count--;
	return list->count;
}

bool targets_remain(struct request *request)
{
	return any_running(&request->pids, true) || any_running(&request->tids, false);
}

int targets_of_user(uid_t uid, struct pid_list *list, struct error *error)
{
	DIR *processes = tasks_visible() ? opendir("/proc") : NULL;
	struct buffer text = {};
	uint32_t pid;

	if (!processes)
		return fail(error, "-u needs the /proc of this pid namespace.");

	/* The directory's owner would not do: it is root for a process that cannot be dumped. */
	while ((pid = next_task(processes))) {
		const char *status = read_task_file(&text, pid, "status");

		if (!status || status_field(status, "\nUid:") != uid)
			continue;
		if (list->count == PMUSAMP_MAX_TARGETS)
			break;
		list->pids[list->count++] = pid;
	}
	closedir(processes);
	buffer_free(&text);

	if (pid)
		return fail(error, "user %u has over %d processes, the limit of -u; use -a or -G.",
			    uid, PMUSAMP_MAX_TARGETS);
	return list->count ? 0 : fail(error, "user %u has no process to record.", uid);
}

bool targets_drop_missing(struct pid_list *list)
{
	size_t before = list->count;

	list->count = 0;
	for (size_t i = 0; i < before; i++)
		if (exists(list->pids[i]))
			list->pids[list->count++] = list->pids[i];
	return list->count && list->count < before;
}
