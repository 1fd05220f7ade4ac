// SPDX-License-Identifier: GPL-2.0
#include "pmurec/metadata.h"

#include <time.h>

#include "perfdata/records.h"

#define ALL_CONTEXTS (CONTEXT_BIT(TASK) | CONTEXT_BIT(SOFTIRQ) | CONTEXT_BIT(HARDIRQ))

static struct perf_event_attr make_attr(const struct request *request, const struct event *event)
{
	return (struct perf_event_attr){
		.type = event->type,
		.size = PERFDATA_ATTR_SIZE,
		.config = event->config,
		.sample_period = event->period ?: event->frequency,
		.freq = !event->period,
		.sample_type = PMUSAMP_SAMPLE_ALWAYS | request->fields,
		.branch_sample_type = request->branches,
		.sample_regs_intr = request->registers,
		.sample_regs_user = request->user_registers,
		.sample_stack_user = request->user_stack,
		.exclude_callchain_user = !!request->user_stack,
		.sample_max_stack = request->max_stack,
		.precise_ip = event->precise,
		.exclude_user = !(event->levels & PMUSAMP_LEVEL_USER),
		.exclude_kernel = !(event->levels & PMUSAMP_LEVEL_KERNEL),
		.exclude_hv = event->levels != BOTH_LEVELS,
		.inherit = !!(request->flags & PMUSAMP_START_INHERIT),
		.enable_on_exec = !!(request->flags & PMUSAMP_START_ON_EXEC),
		.mmap_data = !!(request->flags & PMUSAMP_START_DATA_MAPS),
		.mmap = 1,
		.mmap2 = 1,
		.comm = 1,
		.comm_exec = 1,
		.task = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.clockid = request->clock,
	};
}

static void describe_events(const struct request *request, struct perfdata_event *described)
{
	for (size_t i = 0; i < request->list.count; i++) {
		const struct event *event = &request->list.events[i];

		described[i] = (struct perfdata_event){ make_attr(request, event), i + 1,
							event->name, event->group };
	}
}

static void put_cpu(struct buffer *section, const struct counts *counts, size_t event_count)
{
	struct section_cpu cpu = {
		.cpu = counts->cpu,
		.sideband_lost = counts->health.sideband_lost,
		.throttles = counts->health.throttles,
		.throttled_ns = counts->health.throttled_ns,
		.precise_pauses = counts->health.precise_pauses,
		.silent_overflows = counts->health.silent_overflows,
	};

	buffer_put(section, &cpu, sizeof(cpu));
	for (size_t i = 0; i < event_count; i++) {
		const struct pmusamp_tally *from = &counts->tallies[i];
		struct section_tally tally = {
			.overflows = from->overflows,
			.filtered = from->filtered,
			.lost = from->lost,
			.task = from->written[PMUSAMP_CONTEXT_TASK],
			.softirq = from->written[PMUSAMP_CONTEXT_SOFTIRQ],
			.hardirq = from->written[PMUSAMP_CONTEXT_HARDIRQ],
			.unknown = from->written[PMUSAMP_CONTEXT_UNKNOWN],
		};

		buffer_put(section, &tally, sizeof(tally));
	}
}

static void put_section(struct buffer *section, const struct recording *recording,
			const struct counts *cpu)
{
	const struct event_list *list = &recording->request.list;
	struct section_header header = {
		.magic = PMUSAMP_SECTION_MAGIC,
		.version = PMUSAMP_SECTION_VERSION,
		.header_size = sizeof(struct section_header),
		.event_size = sizeof(struct section_event),
		.cpu_size = sizeof(struct section_cpu),
		.tally_size = sizeof(struct section_tally),
		.event_count = list->count,
		.cpu_count = cpu ? 1 : 0,
		.machine_features = recording->client.machine.features,
		.duration_ns = cpu ? recording_sampled_ns(recording) : 0,
	};

	buffer_put(section, &header, sizeof(header));
	for (size_t i = 0; i < list->count; i++) {
		struct section_event event = { i + 1, list->events[i].contexts, ALL_CONTEXTS };

		if (event_is_clock(&list->events[i]))
			event.contexts_measurable &= ~CONTEXT_BIT(HARDIRQ);
		buffer_put(section, &event, sizeof(event));
	}
	if (cpu)
		put_cpu(section, cpu, list->count);
}

/* Not a feature of its own, on which perf inject would crash. One CPU at most fits a record. */
static int write_section_record(struct recording *recording, const struct counts *cpu)
{
	struct buffer section = {}, record = {};
	int result;

	put_section(&section, recording, cpu);
	record_put_update(&record, PERFDATA_UPDATE_PMUSAMP, FIRST_EVENT_ID, section.data,
			  section.size);
	result = writer_flush(&recording->writer, &record);
	buffer_free(&section);
	buffer_free(&record);
	return result;
}

int metadata_begin(struct recording *recording)
{
	struct perfdata_event events[PMUSAMP_MAX_EVENTS];

	describe_events(&recording->request, events);
	if (writer_begin(&recording->writer, recording->output.fd, recording->output.pipe_format,
			 events, recording->request.list.count))
		return -1;
	if (recording->options->compression &&
	    writer_compress(&recording->writer, recording->options->compression))
		return -1;
	return write_section_record(recording, NULL);
}

int metadata_finish(struct recording *recording)
{
	struct perfdata_event events[PMUSAMP_MAX_EVENTS];
	struct features features = {};
	size_t cpu_count;
	const struct counts *cpus = stream_cpus(&recording->stream, &cpu_count);
	int result = 0;

	for (size_t i = 0; i < cpu_count && !result; i++)
		result = write_section_record(recording, &cpus[i]);
	if (result || recording->output.pipe_format)
		return result;

	describe_events(&recording->request, events);
	features_add_events(&features, events, recording->request.list.count);
	features_add_machine(&features);
	features_add_clock(&features, recording->request.clock);
	features_add_command_line(&features, recording->options->argv);
	result = writer_finish(&recording->writer, &features);
	features_free(&features);
	return result;
}
