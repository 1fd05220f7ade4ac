// SPDX-License-Identifier: GPL-2.0
/* One pass over a recording, and the output that follows. */
#include "pmureport/report.h"

#include <errno.h>
#include <unistd.h>

#include "perfdata/read/input.h"
#include "perfdata/read/reader.h"
#include "pmureport/formats/formats.h"
#include "pmureport/progress.h"
#include "pmureport/script.h"
#include "pmureport/views.h"

#define OUTPUT_BUFFER_SIZE (64 << 10)

struct report {
	const struct settings *settings;
	struct description description;
	struct resolver resolver;
	struct profiles profiles;
	struct script script;
	struct printer printer;
	struct progress progress;
	struct stack stack;
	bool checked;
	FILE *out;
};

static int cannot_write(const struct settings *settings, struct error *error)
{
	return fail(error, "cannot write to '%s': %s.", settings->output ?: "standard output",
		    strerror(errno));
}

/* As late as can be, so that bad input leaves an earlier output file alone. */
static int open_output(struct report *report, struct error *error)
{
	static char buffer[OUTPUT_BUFFER_SIZE];
	const struct settings *settings = report->settings;

	report->out = settings->output ? fopen(settings->output, "we") : stdout;
	if (!report->out)
		return cannot_write(settings, error);
	if (!isatty(fileno(report->out)))
		setvbuf(report->out, buffer, _IOFBF, sizeof(buffer));
	else if (settings->format == FORMAT_HTML || settings->format == FORMAT_PPROF)
		return fail(error, "this format is not for a terminal; name a file with -o.");
	else
		report->progress.enabled = false;
	report->printer.file = report->out;
	return 0;
}

static int check_event_filter(const struct report *report, struct error *error)
{
	const struct filter *filter = &report->settings->filter;
	g_autoptr(GString) names = g_string_new(NULL);
	bool found = false;

	for (size_t i = 0; i < report->description.events->len; i++) {
		const struct recorded_event *event = description_event(&report->description, i);

		g_string_append_printf(names, " %s", event->name);
		if (!filter_wants_event(filter, event))
			continue;
		if (filter_check(filter, event, error))
			return -1;
		found = true;
	}
	if (!found)
		return fail(error, "there is no event '%s'; this recording has:%s", filter->event,
			    names->str);
	return 0;
}

static bool needs_addresses(const struct report *report)
{
	const struct settings *settings = report->settings;
	uint64_t fields = 0;

	for (size_t i = 0; i < report->description.events->len; i++)
		fields |= description_event(&report->description, i)->attr.sample_type;
	return settings->format == FORMAT_SCRIPT || settings->keys.keeps & KEEP_ADDRESS ||
	       fields & (PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_TRANSACTION |
			 PERF_SAMPLE_STACK_USER);
}

/* A stream has described its events by the first sample. */
static int check_request(struct report *report, struct error *error)
{
	const struct settings *settings = report->settings;

	report->checked = true;
	report->resolver.catalog.functions_suffice = !needs_addresses(report);
	if (!report->description.events->len)
		return fail(error, "'%s' ends before it describes any event.", settings->input);
	if (report->description.too_new)
		return fail(error,
			    "'%s' was made by a newer pmurec; read it with that one's pmureport.",
			    settings->input);
	if (check_event_filter(report, error))
		return -1;
	if (settings->format == FORMAT_SCRIPT)
		return script_check_fields(&settings->script, &report->description, error);
	return views_check(settings, &report->description, error);
}

static int on_sample(void *context, const struct sample *sample, struct error *error)
{
	struct report *report = context;
	const struct settings *settings = report->settings;
	struct hit hit = { .sample = sample, .resolver = &report->resolver };
	bool passes;

	if (!report->checked && check_request(report, error))
		return -1;
	hit.thread = resolver_thread(hit.resolver, sample->pid, sample->tid);
	hit.place = resolve(hit.resolver, hit.thread, sample->mode, sample->ip);
	passes = filter_passes(&settings->filter, &hit);

	if (settings->format != FORMAT_SCRIPT) {
		profiles_add(&report->profiles, &hit, passes);
		return 0;
	}
	if (passes && filter_wants_event(&settings->filter, sample->event))
		script_print_sample(&report->script, &hit);
	return ferror_unlocked(report->out) ? cannot_write(settings, error) : 0;
}

static void on_change(void *context, const struct change *change)
{
	struct report *report = context;

	resolver_apply(&report->resolver, change);
	if (report->settings->format == FORMAT_SCRIPT)
		script_print_change(&report->script, change);
}

static void on_progress(void *context, uint64_t done, uint64_t total)
{
	struct report *report = context;

	progress_show(&report->progress, done, total);
	/* A live stream may now be silent for long. */
	if (report->out && total == SIZE_UNKNOWN) {
		printer_flush(&report->printer);
		fflush(report->out);
	}
}

static int read_and_write(struct report *report, int input, struct error *error)
{
	static void (*const writers[])(const struct profiles *, FILE *) = {
		[FORMAT_TEXT] = write_text,   [FORMAT_JSON] = write_json,
		[FORMAT_HTML] = write_html,   [FORMAT_FOLDED] = write_folded,
		[FORMAT_PPROF] = write_pprof,
	};
	const struct visitor visitor = { report, on_sample, on_change, on_progress };
	const struct settings *settings = report->settings;
	bool is_script = settings->format == FORMAT_SCRIPT;
	int result;

	if (is_script && open_output(report, error))
		return -1;
	result = perfdata_read(input, settings->input, &report->description, &visitor, error);
	progress_hide(&report->progress);
	if (is_script)
		printer_flush(&report->printer);
	if (result || (!report->checked && check_request(report, error)))
		return -1;

	if (!is_script) {
		if (open_output(report, error))
			return -1;
		profiles_update(&report->profiles);
		writers[settings->format](&report->profiles, report->out);
	}
	return fflush(report->out) || ferror(report->out) ? cannot_write(settings, error) : 0;
}

struct report *report_new(const struct settings *settings)
{
	struct report *report = g_new0(struct report, 1);

	report->settings = settings;
	report->script = (struct script){ &settings->script, &report->description,
					  .stack = &report->stack, .out = &report->printer };
	progress_init(&report->progress, !settings->quiet);
	description_init(&report->description);
	resolver_init(&report->resolver, &settings->paths, &report->description);
	profiles_init(&report->profiles, settings, &report->resolver.catalog, &report->stack);
	return report;
}

int report_run(struct report *report, int input, struct error *error)
{
	int result = read_and_write(report, input, error);

	if (report->out && report->out != stdout && fclose(report->out) && !result)
		return cannot_write(report->settings, error);
	return result;
}

void report_free(struct report *report)
{
	profiles_free(&report->profiles);
	resolver_free(&report->resolver);
	description_free(&report->description);
	g_free(report);
}
