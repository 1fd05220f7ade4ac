// SPDX-License-Identifier: GPL-2.0
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/nospec.h>
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "decode.h"
#include "plan.h"
#include "ring.h"
#include "sample.h"
#include "symbols.h"

#define DEFAULT_RING_PAGES 128

/* These are gone by the time that a batch of precise records is read. */
#define INTERRUPT_FIELDS                                                            \
	(PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_REGS_USER | \
	 PERF_SAMPLE_STACK_USER)

struct plan *plan_create(void)
{
	struct pid_namespace *pid_ns = task_active_pid_ns(current);
	struct plan *plan = kzalloc(sizeof(*plan), GFP_KERNEL);

	if (!plan)
		return NULL;

	plan->ring_pages = DEFAULT_RING_PAGES;
	plan->max_stack = PERF_MAX_STACK_DEPTH;
	plan->pmu.precise_batches = true;
	plan->per_cgroup = true;
	plan->machine = (struct branch_machine){
		.thunk_kinds = decode_thunk_kinds(),
		.has_tsx = pmu.features & PMUSAMP_F_TSX,
		.fuses_branches = pmu.fuses_branches,
	};
	cpumask_copy(&plan->cpus, cpu_possible_mask);
	if (pid_ns != &init_pid_ns)
		plan->pid_ns = get_pid_ns(pid_ns);
	return plan;
}

void plan_free(struct plan *plan)
{
	unsigned int i;

	for (i = 0; i < plan->nr_events; i++)
		if (plan->events[i].cgroup)
			cgroup_put(plan->events[i].cgroup);
	if (plan->pid_ns)
		put_pid_ns(plan->pid_ns);
	kfree(plan);
}

int plan_set_clock(struct plan *plan, u32 clock_id, struct refusal *refusal)
{
	static u64 (*const clocks[])(void) = {
		[CLOCK_MONOTONIC_RAW] = ktime_get_raw_fast_ns,
		[CLOCK_REALTIME] = ktime_get_real_fast_ns,
		[CLOCK_BOOTTIME] = ktime_get_boot_fast_ns,
		[CLOCK_TAI] = ktime_get_tai_fast_ns,
	};

	if (clock_id < ARRAY_SIZE(clocks))
		plan->clock = clocks[array_index_nospec(clock_id, ARRAY_SIZE(clocks))];
	if (!plan->clock && clock_id != CLOCK_MONOTONIC)
		return refuse(refusal, -EINVAL, "this clock cannot be read in an NMI");
	return 0;
}

static u32 places_of(u32 levels, u32 contexts)
{
	u32 places = 0;

	if (!contexts)
		contexts = BIT(PMUSAMP_CONTEXT_COUNT) - 1;
	if (levels & PMUSAMP_LEVEL_KERNEL)
		places |= contexts;
	if ((levels & PMUSAMP_LEVEL_USER) && (contexts & BIT(PMUSAMP_CONTEXT_TASK)))
		places |= PLACE_USER;
	return places;
}

static u8 levels_of(u32 places)
{
	return (places & PLACE_USER ? PMUSAMP_LEVEL_USER : 0) |
	       (places & ~PLACE_USER ? PMUSAMP_LEVEL_KERNEL : 0);
}

static bool is_same_source(const struct source *a, const struct source *b)
{
	return a->what.type == b->what.type && a->what.config == b->what.config &&
	       a->what.efficiency_config == b->what.efficiency_config &&
	       a->what.cores == b->what.cores && a->what.precise == b->what.precise &&
	       a->requested_levels == b->requested_levels && a->period == b->period &&
	       a->frequency == b->frequency;
}

static struct source *find_source(struct plan *plan, const struct event_request *request)
{
	struct source wanted = {
		.what = {
			.type = request->type,
			.config = request->config,
			.efficiency_config = request->efficiency_config,
			.cores = request->cores ?: CORES_BOTH,
			.precise = request->precise,
		},
		.requested_levels = request->levels ?: LEVELS_BOTH,
		.period = request->period,
		.frequency = request->frequency,
	};
	struct source *source;

	if (wanted.period && wanted.period < MIN_EVEN_PERIOD)
		wanted.what.precise = min_t(u8, wanted.what.precise, 2);

	for (source = plan->sources; source < plan->sources + plan->nr_sources; source++)
		if (is_same_source(source, &wanted))
			return source;

	if (plan->nr_sources == PLAN_MAX_SOURCES)
		return NULL;
	plan->nr_sources++;
	*source = wanted;
	return source;
}

static int add_branches(struct plan *plan, struct event *event, const struct event_request *request,
			struct refusal *refusal)
{
	struct branch_filter *filter = &event->branches;
	u64 kinds = request->branches & PMUSAMP_BRANCH_KINDS;

	branch_filter_init(filter, request->branches, levels_of(event->places), &plan->machine);
	if ((filter->call_stack && kinds != PERF_SAMPLE_BRANCH_CALL_STACK) ||
	    (plan->pmu.branch_kinds && plan->pmu.call_stack != filter->call_stack))
		return refuse(refusal, -EINVAL,
			      "branch records hold either a call stack or the last branches");
	if (filter->call_stack && filter->levels != PMUSAMP_LEVEL_USER)
		return refuse(refusal, -EINVAL,
			      "a call stack from branch records is of user mode only");

	plan->pmu.call_stack = filter->call_stack;
	plan->pmu.branch_kinds |= filter->kinds;
	plan->pmu.branch_levels |= filter->levels;

	/* User branches are the task's, and no other context's. Its open calls are everyone's. */
	if (!filter->call_stack && (request->contexts & ~BIT(PMUSAMP_CONTEXT_TASK) ||
				    filter->levels & PMUSAMP_LEVEL_KERNEL))
		plan->cut_contexts |= request->contexts;
	return 0;
}

static int add_cgroup(struct plan *plan, struct event *event, u32 fd, struct refusal *refusal)
{
	struct cgroup *cgroup = ERR_PTR(-EOPNOTSUPP);

	if (plan->per_task)
		return refuse(refusal, -EINVAL, "a cgroup does not go with pids or tids");
#ifdef CONFIG_CGROUPS
	cgroup = cgroup_get_from_fd(fd);
#endif
	if (IS_ERR(cgroup))
		return refuse(refusal, -EINVAL, "not a directory of cgroup version 2");
	event->cgroup = cgroup;
	return 0;
}

static void add_counter(struct plan *plan, const struct event *event,
			const struct event_request *request)
{
	plan->has_counters = true;
	plan->needs_running_time |= !!request->frequency;
	plan->has_precise |= !!request->precise;
	plan->pmu.precise_regs |= request->precise && request->regs;
	plan->pmu.precise_fields |= !!(request->fields & PRECISE_FIELDS);

	/* Without an interrupt of its own, only a user record's context is known. */
	if (!request->precise || request->frequency || event->places != PLACE_USER ||
	    (request->fields & INTERRUPT_FIELDS))
		plan->pmu.precise_batches = false;
}

int plan_add_event(struct plan *plan, const struct event_request *request, struct refusal *refusal)
{
	struct event *event = &plan->events[plan->nr_events];
	struct source *source;
	int err;

	if (plan->nr_events == PMUSAMP_MAX_EVENTS)
		return refuse(refusal, -E2BIG, "too many events");

	err = request_check(request, plan_only_counts(plan), refusal);
	if (err)
		return err;

	event->places = places_of(request->levels ?: LEVELS_BOTH, request->contexts);
	if (!event->places)
		return refuse(refusal, -EINVAL, "user mode is never softirq or hardirq context");

	source = find_source(plan, request);
	if (!source)
		return refuse(refusal, -ENOSPC, "there are more events than counters");

	if (request->branches)
		err = add_branches(plan, event, request, refusal);
	if (!err && request->has_cgroup)
		err = add_cgroup(plan, event, request->cgroup_fd, refusal);
	if (err)
		return err;

	event->id = ++plan->nr_events;
	event->fields = request->fields;
	event->regs = request->regs;
	event->user_regs = request->user_regs;
	event->user_stack = request->user_stack;
	event->next = source->events;
	source->events = event;
	source->what.levels |= levels_of(event->places);
	plan->per_cgroup &= request->has_cgroup;

	if (source_is_clock(source)) {
		plan->has_clocks = true;
		plan->needs_running_time |= plan_only_counts(plan);
	} else {
		add_counter(plan, event, request);
	}
	return 0;
}

static int check_sizes(const struct plan *plan, struct refusal *refusal)
{
	if (!plan->nr_events)
		return refuse(refusal, -EINVAL, "a recording needs an event");
	if (!cpumask_intersects(&plan->cpus, cpu_online_mask))
		return refuse(refusal, -EINVAL, "none of the CPUs is online");
	if (!is_power_of_2(plan->ring_pages))
		return refuse(refusal, -EINVAL, "a ring's size must be a power of two");
	if ((u64)plan->ring_pages * cpumask_weight_and(&plan->cpus, cpu_present_mask) >
	    totalram_pages() / 4)
		return refuse(refusal, -E2BIG, "the rings would take over a quarter of all memory");
	return 0;
}

int plan_finish(struct plan *plan, struct refusal *refusal)
{
	u64 largest = ring_largest_record((u64)plan->ring_pages << PAGE_SHIFT);
	struct event *event;
	int err;

	err = check_sizes(plan, refusal);
	if (err)
		return err;

	plan->pmu.precise_batches &= plan->has_precise;
	plan->pmu.only_counts = plan_only_counts(plan);
	for (event = plan->events; event < plan->events + plan->nr_events; event++) {
		branch_filter_finish(&event->branches, plan->pmu.branch_kinds, &plan->machine);
		if ((levels_of(event->places) | event->branches.levels) & PMUSAMP_LEVEL_KERNEL)
			plan->names_symbols = symbols_are_visible();
		sample_plan(plan, event);
		if (event->max_size > largest)
			return refuse(refusal, -EINVAL, "the ring is too small for these samples");
	}
	return 0;
}
