// SPDX-License-Identifier: GPL-2.0
#include "pmustat/counting.h"
#include "util/version.h"

static int prepare(struct counting *counting, struct error *error)
{
	const struct options *options = &counting->options;

	/* A script that reads standard error expects nothing but counts there. */
	if (options->format != FORMAT_TEXT && !options->output)
		silence_notices();
	return plan_make(&counting->plan, options, error);
}

static bool reached_max_intervals(const struct counting *counting)
{
	return counting->options.max_intervals &&
	       counting->report.intervals == counting->options.max_intervals;
}

int main(int argc, char **argv)
{
	static struct counting counting;
	struct error error;
	bool cut_short;
	int result;

	answer_version(argc, argv);
	fill_standard_descriptors();
	setlinebuf(stderr);
	result = options_parse(&counting.options, argc, argv, &error);
	if (counting.options.wants_help) {
		options_print_help();
		return flush_standard_output(0);
	}
	if (result || prepare(&counting, &error)) {
		error_print(&error);
		return EXIT_USAGE;
	}

	result = counting_run(&counting, &error);
	if (result)
		error_print(&error);
	cut_short = !result && reached_max_intervals(&counting) && !counting.workload.exited;
	workload_end(&counting.workload);
	return cut_short ? 0 : workload_exit_status(&counting.workload, result);
}
