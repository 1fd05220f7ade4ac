// SPDX-License-Identifier: GPL-2.0
/* Whether the tasks of -p and -t still run. */
#include "client/targets.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

#include "util/proc.h"

static bool is_running(uint32_t id, bool whole_process)
{
	struct buffer text = {};
	const char *status;
	bool running;

	if (kill(id, 0) && errno == ESRCH)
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
