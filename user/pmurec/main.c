// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "pmurec/check.h"
#include "pmurec/list.h"
#include "pmurec/plan.h"
#include "pmurec/recording.h"
#include "pmurec/summary.h"
#include "util/signals.h"

/* Keeps messages out of a file that took a closed descriptor. The command finds it closed. */
static void fill_standard_descriptors(void)
{
	int fd;

	do {
		fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

/* As perf does: end the way the command did or, without one, by the signal that ended us. */
static int exit_status(const struct workload *workload, bool failed)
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

int main(int argc, char **argv)
{
	static struct recording recording;
	static struct options options;
	struct error error;
	int result;

	fill_standard_descriptors();
	result = options_parse(&options, argc, argv, &error);
	if (options.answered)
		return 0;
	if (options.quiet)
		silence_notices();
	if (!result && options.list)
		return list_events(options.command);
	if (!result && options.check)
		return check_machine();
	if (result || plan_make(&options, &recording.request, &error)) {
		error_print(&error);
		return EXIT_USAGE;
	}
	if (options.dry_run) {
		if (options.verbose)
			plan_print(&recording.request);
		return 0;
	}

	recording.options = &options;
	result = recording_run(&recording, &error);
	if (!result && !options.quiet)
		summary_print(&recording);
	result = result ?: summary_check_interrupts(&recording, &error);
	if (result)
		error_print(&error);

	workload_end(&recording.workload);
	return exit_status(&recording.workload, result);
}
