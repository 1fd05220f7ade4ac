// SPDX-License-Identifier: GPL-2.0
#include "forgery.h"

#include <asm/perf_regs.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "pmureport/report.h"

struct buffer forgery;
char *output;
struct error refusal;

static void forge_section(void)
{
	struct {
		struct section_header header;
		struct section_event event;
	} section = { { PMUSAMP_SECTION_MAGIC, PMUSAMP_SECTION_VERSION,
			sizeof(struct section_header), sizeof(struct section_event),
			sizeof(struct section_cpu), sizeof(struct section_tally),
			.event_count = 1 },
		      { .id = 1, .contexts_measurable = 7 } };

	record_put_update(&forgery, PERFDATA_UPDATE_PMUSAMP, 1, &section, sizeof(section));
}

void forge_begin(bool with_contexts)
{
	struct perfdata_event event = {
		.attr = { .size = PERFDATA_ATTR_SIZE,
			  .sample_type = PMUSAMP_SAMPLE_ALWAYS | PERF_SAMPLE_CALLCHAIN |
					 PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_WEIGHT |
					 PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_REGS_INTR,
			  .sample_regs_intr = 1 << PERF_REG_X86_DI,
			  .sample_id_all = 1 },
		.id = 1,
	};

	forgery.size = 0;
	buffer_put_u64(&forgery, PERFDATA_MAGIC);
	buffer_put_u64(&forgery, 2 * sizeof(uint64_t));
	record_put_attr(&forgery, &event);
	if (with_contexts)
		forge_section();
	record_put_comm(&forgery, PROCESS, PROCESS, "app", 0);
}

void forge_record(uint32_t type, uint16_t misc, const void *body, size_t size)
{
	struct perf_event_header header = { type, misc, sizeof(header) + size };

	buffer_put(&forgery, &header, sizeof(header));
	buffer_put(&forgery, body, size);
}

void forge_symbol(const char *name, uint64_t start, uint64_t size)
{
	struct buffer body = {};

	buffer_put_u64(&body, start);
	buffer_put_u64(&body, size);
	buffer_put(&body, name, strlen(name) + 1);
	record_put_update(&forgery, PMUSAMP_UPDATE_SYMBOL, 1, body.data, body.size);
	buffer_free(&body);
}

void forge_mapping(struct mapping mapping)
{
	mapping.pid = mapping.pid ?: PROCESS;
	mapping.protection = PROT_READ | PROT_EXEC;
	record_put_mapping(&forgery, &mapping);
}

void forge_round(void)
{
	forge_record(PERFDATA_RECORD_FINISHED_ROUND, 0, NULL, 0);
}

void forge_sample_of(const struct forged_sample *sample)
{
	bool kernel = sample->stack[0] >= KERNEL_TEXT;
	uint64_t pid = sample->is_idle ? 0 : sample->pid ?: PROCESS;
	const uint64_t head[] = { 1,	       sample->stack[0],   pid << 32 | pid, sample->time,
				  sample->cpu, sample->period ?: 1 };
	const uint64_t tail[] = { sample->weight, sample->transaction, PERF_SAMPLE_REGS_ABI_64,
				  sample->di };
	size_t depth = 0, branches = 0;
	struct buffer body = {};

	while (sample->stack[depth])
		depth++;
	while (sample->branches[branches].from)
		branches++;

	buffer_put(&body, head, sizeof(head));
	buffer_put_u64(&body, depth + 1);
	buffer_put_u64(&body, kernel ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER);
	buffer_put(&body, sample->stack, depth * sizeof(uint64_t));
	buffer_put_u32(&body, sizeof(uint32_t));
	buffer_put_u32(&body, sample->context);
	buffer_put_u64(&body, branches);
	buffer_put(&body, sample->branches, branches * sizeof(struct branch));
	buffer_put(&body, tail, sizeof(tail));
	forge_record(PERF_RECORD_SAMPLE, kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
		     body.data, body.size);
	buffer_free(&body);
}

int report_on_part(size_t size, const char *arguments)
{
	static struct settings settings;
	int in = memfd_create("recording", 0), out = memfd_create("report", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", out);
	g_autofree char *command = g_strdup_printf("pmureport -o %s %s", path, arguments);
	g_auto(GStrv) argv = g_strsplit(g_strchomp(command), " ", -1);
	struct report *run;
	int result;

	assert_int_equal(pwrite(in, forgery.data, size, 0), size);
	memset(&settings, 0, sizeof(settings));
	settings.paths.cache = "/dev/null";
	silence_notices();
	assert_int_equal(settings_parse(&settings, g_strv_length(argv), argv, &refusal), 0);
	run = report_new(&settings);
	result = report_run(run, in, &refusal);
	report_free(run);

	g_free(output);
	assert_true(g_file_get_contents(path, &output, NULL, NULL));
	close(in);
	close(out);
	return result;
}

const char *report(const char *arguments)
{
	char *to;

	if (report_on_part(forgery.size, arguments))
		assert_string_equal(refusal.text, "no error");
	to = output;
	for (const char *from = output; *from; from++)
		if (*from != ' ' || (to > output && !g_ascii_isspace(to[-1])))
			*to++ = *from;
	*to = '\0';
	return output;
}

const char *refusal_of(const char *arguments)
{
	assert_int_equal(report_on_part(forgery.size, arguments), -1);
	return refusal.text;
}
