// SPDX-License-Identifier: GPL-2.0
/* What the options mean together: defaults, and the combinations that are refused. */
#include "pmurec/plan.h"

#include <asm/perf_regs.h>
#include <inttypes.h>
#include <sys/param.h>

#define DEFAULT_FREQUENCY  4000
#define DEFAULT_RING_PAGES 128

#define RTM_RETIRED  0xc9
#define HLE_RETIRED  0xc8
#define UMASK_ABORTS 0xfc00 /* all but start and commit */

#define ABORT_FIELDS (PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_WEIGHT)

#define UNWIND_REGS (1ULL << PERF_REG_X86_IP | 1ULL << PERF_REG_X86_SP | 1ULL << PERF_REG_X86_BP)
#define LBR_CALL_GRAPH                                                                           \
	(PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_NO_FLAGS | \
	 PERF_SAMPLE_BRANCH_NO_CYCLES)

static bool counts_aborts(const struct event *event)
{
	uint64_t code = event->config & CONFIG_EVENT;

	return event->type == PERF_TYPE_RAW && (code == RTM_RETIRED || code == HLE_RETIRED) &&
	       event->config & UMASK_ABORTS;
}

static bool can_be_precise(const struct event *event)
{
	return !event_is_clock(event) && !(event_tsx_bits(event) & CONFIG_IN_TX);
}

static int limit_frequency(const struct options *options, struct event *event, struct error *error)
{
	uint64_t limit = event_is_clock(event) ? NSEC_PER_SEC / PMUSAMP_MIN_CLOCK_PERIOD :
						 PMUSAMP_MAX_FREQUENCY;

	if (event->frequency <= limit)
		return 0;
	if (event->frequency != FREQUENCY_MAX) {
		if (options->strict_frequency)
			return fail(error,
				    "'%s' can be sampled at %" PRIu64 " Hz at most; lower -F.",
				    event->name, limit);
		notice("lowering the frequency of '%s' to the limit, %" PRIu64 " Hz.", event->name,
		       limit);
	}
	event->frequency = limit;
	return 0;
}

static int set_rate(const struct options *options, struct event *event, struct error *error)
{
	if (!event->period && !event->frequency) {
		event->period = options->period;
		if (!event->period)
			event->frequency = options->frequency ?: DEFAULT_FREQUENCY;
	}
	if (!event->period)
		return limit_frequency(options, event, error);

	if (event_is_clock(event) && event->period < PMUSAMP_MIN_CLOCK_PERIOD)
		return fail(error, "the period of '%s' is in nanoseconds, and must be at least %d.",
			    event->name, PMUSAMP_MIN_CLOCK_PERIOD);
	if (!event->precise && event->period < PMUSAMP_MIN_PERIOD)
		return fail(error,
			    "the period of '%s' must be at least %d, unless it is precise (:p).",
			    event->name, PMUSAMP_MIN_PERIOD);
	return 0;
}

static int check_clock(const struct request *request, const struct event *event,
		       struct error *error)
{
	if (event->contexts & CONTEXT_BIT(HARDIRQ))
		return fail(
			error,
			"'%s' cannot sample hardirqs, since a timer cannot interrupt one; cycles:i can.",
			event->name);
	if (event->precise)
		return fail(error, "'%s' cannot be precise, being a timer; cycles:pp can.",
			    event->name);
	if (request->branches)
		return fail(
			error,
			"-j, -b and --call-graph lbr need a hardware event such as cycles, not '%s'.",
			event->name);
	return 0;
}

static int check_event(const struct request *request, const struct event *event,
		       struct error *error)
{
	if (event_is_clock(event) && check_clock(request, event, error))
		return -1;
	if (event_tsx_bits(event) & CONFIG_IN_TX_CP)
		return fail(
			error,
			"'%s' can be counted but not sampled, since its interrupt would abort the transaction and roll the count back; use cycles-t.",
			event->name);
	if (event->precise && event_tsx_bits(event) & CONFIG_IN_TX)
		return fail(error,
			    "'%s' cannot be precise, as PEBS does not work with in_tx; drop the p.",
			    event->name);
	if (request->fields & ABORT_FIELDS && !(event->precise && counts_aborts(event)))
		return fail(
			error,
			"'%s' cannot supply %s, which needs a precise abort event: use -e cpu/tx-abort/pp.",
			event->name,
			request->fields & PERF_SAMPLE_TRANSACTION ? "--transaction" : "-W");
	if (request->fields & PERF_SAMPLE_ADDR && !event->precise)
		return fail(
			error,
			"'%s' cannot supply -d, which needs a precise memory event, such as -e r81d0:pp (all loads).",
			event->name);
	return 0;
}

static int plan_event(const struct options *options, const struct request *request,
		      struct event *event, struct error *error)
{
	if (options->selection.levels)
		event->levels = options->selection.levels;
	if (event->precise_if_possible)
		event->precise = can_be_precise(event) ? MAX_PRECISE : 0;
	if (request->fields & ABORT_FIELDS)
		event->needs_tsx = true;

	if (event_check_filters(event, error) || check_event(request, event, error))
		return -1;
	return set_rate(options, event, error);
}

static int plan_default_event(const struct options *options, struct request *request,
			      const char *name, struct error *error)
{
	request->list.count = 0;
	if (parse_events(name, &request->list, error))
		return -1;
	return plan_event(options, request, &request->list.events[0], error);
}

/* Larger samples get a larger ring, so that it lasts about as long. */
static uint32_t default_ring_pages(uint64_t fields)
{
	if (fields & PERF_SAMPLE_STACK_USER)
		return 16 * DEFAULT_RING_PAGES;
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		return 4 * DEFAULT_RING_PAGES;
	if (fields & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_INTR | PERF_SAMPLE_REGS_USER))
		return 2 * DEFAULT_RING_PAGES;
	return DEFAULT_RING_PAGES;
}

bool plan_targets_command(const struct options *options)
{
	return options->command && !options->user && !options->cgroup_names &&
	       !selection_names_targets(&options->selection, &options->request);
}

static int plan_call_graph(const struct options *options, struct request *request,
			   struct error *error)
{
	switch (options->call_graph) {
	case CALL_GRAPH_FP:
		request->max_stack = options->call_graph_size;
		break;
	case CALL_GRAPH_DWARF:
		request->fields |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		request->user_registers = (request->user_registers ?: PMUSAMP_REGS_KNOWN) |
					  UNWIND_REGS;
		request->user_stack = roundup(options->call_graph_size, sizeof(uint64_t));
		/* perf reads the unwind tables through the mappings that hold them. */
		request->flags |= PMUSAMP_START_DATA_MAPS;
		break;
	case CALL_GRAPH_LBR:
		if (request->branches)
			return fail(
				error,
				"--call-graph lbr needs the branch records to itself; with -b or -j, use fp or dwarf.");
		request->fields |= PERF_SAMPLE_BRANCH_STACK;
		request->branches = LBR_CALL_GRAPH;
		break;
	}
	return 0;
}

static int plan_targets(const struct options *options, struct request *request, struct error *error)
{
	bool targets_command = plan_targets_command(options);
	bool has_ids = request_has_targets(request);

	if (options->user && has_ids)
		return fail(error, "-u does not go with -p or -t; give only one.");
	if (options->cgroup_names && (options->user || has_ids))
		return fail(error, "-G does not go with -p, -t or -u; give only one.");
	if (options->cgroup_names > MAX(request->list.count, 1))
		return fail(
			error,
			"-G names more cgroups than there are events; repeat an event for each, as in -e cycles,cycles -G a,b.");
	selection_notice_overrides(&options->selection, request);
	if (options->selection.all_cpus && options->user)
		notice("-u overrides -a.");

	if (targets_command)
		request->flags |= PMUSAMP_START_ON_EXEC;
	/* As with perf, -t means those threads and no others. */
	if ((targets_command || request->pids.count || options->user) &&
	    !options->selection.no_inherit)
		request->flags |= PMUSAMP_START_INHERIT;
	return 0;
}

int plan_make(const struct options *options, struct request *request, struct error *error)
{
	*request = options->request;
	if (options->period && options->frequency)
		return fail(error, "-c and -F both set the rate; give only one.");
	if (plan_targets(options, request, error) || plan_call_graph(options, request, error))
		return -1;

	if (!request->ring_pages)
		request->ring_pages = default_ring_pages(request->fields);
	if (request->fields & PERF_SAMPLE_ADDR)
		request->flags |= PMUSAMP_START_DATA_MAPS;

	if (!request->list.count)
		return plan_default_event(options, request, "cycles", error);
	for (size_t i = 0; i < request->list.count; i++)
		if (plan_event(options, request, &request->list.events[i], error))
			return -1;
	return 0;
}

bool plan_drop_optional_precision(const struct request *request, struct event *event)
{
	if (!event->precise_if_possible || !event->precise ||
	    request->fields & (ABORT_FIELDS | PERF_SAMPLE_ADDR))
		return false;
	event->precise = 0;
	return true;
}

int plan_fit(const struct options *options, const struct machine *machine, struct request *request,
	     struct error *error)
{
	if (!options->request.list.count && !(machine->features & PMUSAMP_F_COUNTERS)) {
		/* Before planning the clock, so that -j is refused for the hardware it lacks. */
		request->list.count = 0;
		if (request_check_hardware(request, machine, error))
			return -1;
		notice("using cpu-clock instead of cycles, for want of a PMU: %s.",
		       machine->pmu_missing);
		return plan_default_event(options, request, "cpu-clock", error);
	}
	if (!(machine->features & PMUSAMP_F_PRECISE))
		for (size_t i = 0; i < request->list.count; i++)
			plan_drop_optional_precision(request, &request->list.events[i]);
	return request_check_hardware(request, machine, error);
}

void plan_print(const struct request *request)
{
	notice("plan fields=0x%" PRIx64 " branches=0x%" PRIx64 " registers=0x%" PRIx64
	       " flags=0x%x ring_pages=%u max_stack=%u user_registers=0x%" PRIx64 " user_stack=%u",
	       request->fields, request->branches, request->registers, request->flags,
	       request->ring_pages, request->max_stack, request->user_registers,
	       request->user_stack);
	for (size_t i = 0; i < request->list.count; i++) {
		const struct event *event = &request->list.events[i];
		char hybrid[64] = "";

		if (event->cores || event->efficiency_config)
			snprintf(hybrid, sizeof(hybrid), " cores=0x%x efficiency_config=0x%" PRIx64,
				 event->cores, event->efficiency_config);
		notice("plan id=%zu type=%u config=0x%" PRIx64 " period=%" PRIu64 " freq=%" PRIu64
		       " levels=0x%x contexts=0x%x precise=%u%s name=%s",
		       i + 1, event->type, event->config, event->period, event->frequency,
		       event->levels, event->contexts, event->precise, hybrid, event->name);
	}
}
