// SPDX-License-Identifier: GPL-2.0
#include "pmurec/check.h"
#include "pmurec/list.h"
#include "pmurec/plan.h"
#include "pmurec/recording.h"
#include "pmurec/summary.h"
#include "util/version.h"

int main(int argc, char **argv)
{
	static struct recording recording;
	static struct options options;
	struct error error;
	int result;

	answer_version(argc, argv);
	fill_standard_descriptors();
	result = options_parse(&options, argc, argv, &error);
	if (options.answered)
		return flush_standard_output(0);
	if (options.quiet)
		silence_notices();
	if (!result && options.list)
		return list_events(options.command);
	if (!result && options.check)
		return flush_standard_output(check_machine());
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
	return workload_exit_status(&recording.workload, result);
}
