// SPDX-License-Identifier: GPL-2.0
/* What the options mean together: defaults, and the events that cannot be counted. */
#include "pmustat/plan.h"

#define DEFAULT_EVENTS	   "cycles,instructions,branches,branch-misses"
#define TRANSACTION_EVENTS "instructions,cycles,cycles-t,tx-start,cycles-ct"

int plan_find_clock(const struct plan *plan)
{
	for (size_t i = 0; i < plan->request.list.count; i++)
		if (event_is_clock(&plan->request.list.events[i]))
			return i;
	return -1;
}

static int plan_event(const struct options *options, struct event *event, struct error *error)
{
	if (event->period || event->frequency)
		return fail(
			error,
			"'%s' has a period or frequency, which only sampling needs; use pmurec.",
			event->name);
	if (event->precise || event->precise_if_possible)
		return fail(
			error,
			"'%s' asks for precise samples, and counts are exact anyway; drop the p.",
			event->name);
	if (event_is_clock(event) && event->levels != BOTH_LEVELS)
		return fail(error,
			    "'%s' cannot tell user from kernel time; cycles:u and cycles:k can.",
			    event->name);
	if (options->selection.levels && !event_is_clock(event))
		event->levels = options->selection.levels;
	return event_check_filters(event, error);
}

static int add_default_events(struct plan *plan, const struct options *options, struct error *error)
{
	struct event_list *list = &plan->request.list;
	bool per_task = plan->counts_command || request_has_targets(&plan->request);

	if (list->count && !options->transactions)
		return 0;
	if (plan_find_clock(plan) < 0 &&
	    parse_events(per_task ? "task-clock" : "cpu-clock", list, error))
		return -1;
	return parse_events(options->transactions ? TRANSACTION_EVENTS : DEFAULT_EVENTS, list,
			    error);
}

int plan_make(struct plan *plan, const struct options *options, struct error *error)
{
	struct request *request = &plan->request;
	bool has_ids = request_has_targets(&options->request);

	*request = options->request;
	request->clock = CLOCK_MONOTONIC;
	request->flags = PMUSAMP_START_COUNT;
	selection_notice_overrides(&options->selection, request);

	plan->counts_command = options->command &&
			       !selection_names_targets(&options->selection, request);
	if (plan->counts_command)
		request->flags |= PMUSAMP_START_ON_EXEC;
	if ((plan->counts_command || has_ids) && !options->selection.no_inherit)
		request->flags |= PMUSAMP_START_INHERIT;

	if (add_default_events(plan, options, error))
		return -1;
	plan->shown = request->list.count;
	for (size_t i = 0; i < plan->shown; i++)
		if (plan_event(options, &request->list.events[i], error))
			return -1;

	/* perf's formats for scripts have a field for the time that the counters ran. */
	if (options->format != FORMAT_TEXT && plan_find_clock(plan) < 0)
		return parse_events("cpu-clock", &request->list, error);
	return 0;
}

int plan_fit(struct plan *plan, const struct options *options, const struct machine *machine,
	     struct error *error)
{
	if (!options->request.list.count && !options->transactions &&
	    !(machine->features & PMUSAMP_F_COUNTERS)) {
		notice("counting only time, for want of a PMU: %s.", machine->pmu_missing);
		plan->request.list.count = 1;
		plan->shown = 1;
	}
	return request_check_hardware(&plan->request, machine, error);
}
