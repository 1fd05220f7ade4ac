// SPDX-License-Identifier: GPL-2.0
/* Any bytes as a recording, through to each kind of output. */
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "pmureport/report.h"

/* Nothing lies under /dev/null, so no path in the input leads to a file. */
#define COMMON "pmureport --quiet --output /dev/null --symfs /dev/null "

static const char *const commands[] = {
	COMMON "-n",
	COMMON "-g fractal,callee -s pid,cpu,context,srcline",
	COMMON "-g folded --format json --branches --regs di",
	COMMON "-s symbol_from,dso_to,mispredict --context task,softirq --time 1,",
	COMMON "--format html",
	COMMON "--format pprof",
	COMMON "--format folded -s context,comm",
	COMMON "--script --show-mmap-events --show-task-events",
	COMMON "--script -F +pid,+iregs,+brstacksym,+srcline",
};

static void run(const char *command, int input)
{
	static struct settings settings;
	char **argv = g_strsplit(command, " ", -1);
	struct report *report;
	struct error error;

	memset(&settings, 0, sizeof(settings));
	if (settings_parse(&settings, g_strv_length(argv), argv, &error) ||
	    lseek(input, 0, SEEK_SET))
		abort();
	settings.paths.cache = "/dev/null";
	report = report_new(&settings);
	report_run(report, input, &error);
	report_free(report);
	g_strfreev(argv);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int input = memfd_create("recording", 0);
	size_t sum = 0;

	if (write(input, data, size) != (ssize_t)size)
		abort();
	/* Any change to the input may choose another command, and none needs a byte of its own. */
	for (size_t i = 0; i < size; i += 61)
		sum += data[i];
	silence_notices();
	run(commands[(sum + size) % ARRAY_SIZE(commands)], input);
	close(input);
	return 0;
}
