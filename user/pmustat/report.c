// SPDX-License-Identifier: GPL-2.0
#include "pmustat/report.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

static int write_failed(const struct report *report, struct error *error)
{
	return fail(error, "cannot write to '%s': %s.", report->options->output ?: "standard error",
		    strerror(errno));
}

int report_open(struct report *report, struct error *error)
{
	const struct options *options = report->options;
	time_t now = time(NULL);

	if (report->file)
		return 0;
	if (options->format == FORMAT_TEXT && !options->plain_numbers)
		setlocale(LC_NUMERIC, "");

	report->file = options->output ? fopen(options->output, options->append ? "ae" : "we") :
					 stderr;
	if (!report->file)
		return write_failed(report, error);
	if (options->output && options->format != FORMAT_JSON)
		fprintf(report->file, "# started on %s\n", ctime(&now));
	return fflush(report->file) ? write_failed(report, error) : 0;
}

int report_print(struct report *report, struct error *error)
{
	enum format format = report->options->format;

	if (format == FORMAT_TEXT)
		format_text(report);
	else
		for (size_t i = 0; i < report->plan->shown; i++)
			(format == FORMAT_CSV ? format_csv : format_json)(report, i);
	report->intervals++;
	return fflush(report->file) || ferror(report->file) ? write_failed(report, error) : 0;
}
