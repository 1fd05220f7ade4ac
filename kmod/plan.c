// SPDX-License-Identifier: GPL-2.0
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/security.h>
#include <linux/slab.h>

#include "plan.h"
#include "ring.h"
#include "sample.h"

#define DEFAULT_RING_PAGES 128

#define PRECISE_FIELDS (PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_TRANSACTION)
/* These are gone by the time that a batch of precise records is read. */
#define INTERRUPT_FIELDS (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK)

#define TSX_BRANCHES \
	(PERF_SAMPLE_BRANCH_ABORT_TX | PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX)

struct plan *plan_create(void)
{
	struct pid_namespace *pid_ns = task_active_pid_ns(current);
	struct plan *plan = kzalloc(sizeof(*plan), GFP_KERNEL);

	if (!plan)
		return NULL;

	plan->ring_pages = DEFAULT_RING_PAGES;
	plan->max_stack = PERF_MAX_STACK_DEPTH;
	plan->pmu.precise_batches = true;
	cpumask_copy(&plan->cpus, cpu_possible_mask);
	if (pid_ns != &init_pid_ns)
		plan->pid_ns = get_pid_ns(pid_ns);
	return plan;
}

void plan_free(struct plan *plan)
{
	if (plan->pid_ns)
		put_pid_ns(plan->pid_ns);
	kfree(plan);
}

static int check_clock(const struct event_request *request, struct refusal *refusal)
{
	if (request->config != PERF_COUNT_SW_CPU_CLOCK)
		return refuse(refusal, -EINVAL, "the only software event is cpu-clock");
	if (request->contexts & BIT(PMUSAMP_CONTEXT_HARDIRQ))
		return refuse(refusal, -EINVAL, "a timer cannot interrupt a hardirq");
	if (request->precise || request->branches)
		return refuse(refusal, -EINVAL,
			      "precise samples and branch records need a hardware event");
	if (request->frequency > NSEC_PER_SEC / PMUSAMP_MIN_CLOCK_PERIOD ||
	    (request->period && request->period < PMUSAMP_MIN_CLOCK_PERIOD))
		return refuse(refusal, -ERANGE, "cpu-clock's period is at least 10 microseconds");
	return 0;
}

static int check_counter(const struct event_request *request, struct refusal *refusal)
{
	if (request->type != PERF_TYPE_HARDWARE && request->type != PERF_TYPE_RAW)
		return refuse(refusal, -EINVAL, "unknown type of event");
	if (pmu.missing)
		return refuse(refusal, -EOPNOTSUPP, pmu.missing);
	if (request->branches && !pmu.branch)
		return refuse(refusal, -EOPNOTSUPP, "this CPU has no supported branch records");
	if (request->precise && !pmu.precise)
		return refuse(refusal, -EOPNOTSUPP, "this CPU has no supported precise events");
	if (((request->fields & PERF_SAMPLE_TRANSACTION) || (request->branches & TSX_BRANCHES)) &&
	    !(pmu.features & PMUSAMP_F_TSX))
		return refuse(refusal, -EOPNOTSUPP, "transaction data needs TSX");
	if (request->period > pmu.max_period)
		return refuse(refusal, -ERANGE, "the period is more than a counter can hold");
	if (request->period && request->period < PMUSAMP_MIN_PERIOD && !request->precise)
		return refuse(refusal, -ERANGE, "only a precise event can have a period of 1");
	return 0;
}

static int check_fields(const struct event_request *request, struct refusal *refusal)
{
	if (!(request->fields & PERF_SAMPLE_BRANCH_STACK) != !request->branches ||
	    !(request->fields & PERF_SAMPLE_REGS_INTR) != !request->regs)
		return refuse(refusal, -EINVAL, "a field and its selection go together");
	if (request->branches && !(request->branches & PMUSAMP_BRANCH_KINDS))
		return refuse(refusal, -EINVAL, "the branch filter names no kind of branch");
	if ((request->fields & PRECISE_FIELDS) && !request->precise)
		return refuse(refusal, -EINVAL,
			      "addresses, weights and transactions need a precise event");
	if (request->regs && security_locked_down(LOCKDOWN_PERF))
		return refuse(refusal, -EACCES, "kernel lockdown forbids sampling registers");
	return 0;
}

static int check_request(const struct event_request *request, struct refusal *refusal)
{
	int err;

	if (!request->period == !request->frequency)
		return refuse(refusal, -EINVAL, "an event needs either a period or a frequency");
	if (request->period > PMUSAMP_MAX_PERIOD || request->frequency > PMUSAMP_MAX_FREQUENCY)
		return refuse(refusal, -ERANGE, "the period or frequency is too large");

	err = check_fields(request, refusal);
	if (err)
		return err;
	if (request->type == PERF_TYPE_SOFTWARE)
		return check_clock(request, refusal);
	return check_counter(request, refusal);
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

static struct source *find_source(struct plan *plan, const struct event_request *request, u8 levels)
{
	struct source *source;

	for (source = plan->sources; source < plan->sources + plan->nr_sources; source++)
		if (source->what.type == request->type && source->what.config == request->config &&
		    source->what.precise == request->precise &&
		    source->requested_levels == levels && source->period == request->period &&
		    source->frequency == request->frequency)
			return source;

	if (plan->nr_sources == PLAN_MAX_SOURCES)
		return NULL;

	plan->nr_sources++;
	*source = (struct source){
		.what = { .type = request->type,
			  .config = request->config,
			  .precise = request->precise },
		.requested_levels = levels,
		.period = request->period,
		.frequency = request->frequency,
	};
	return source;
}

static void add_branches(struct plan *plan, struct event *event,
			 const struct event_request *request)
{
	branch_filter_init(&event->branches, request->branches, levels_of(event->places));
	plan->pmu.branch_kinds |= event->branches.kinds;
	plan->pmu.branch_levels |= event->branches.levels;

	/* User branches are the task's, and no other context's. */
	if (request->contexts & ~BIT(PMUSAMP_CONTEXT_TASK) ||
	    event->branches.levels & PMUSAMP_LEVEL_KERNEL)
		plan->cut_contexts |= request->contexts;
}

static void add_counter(struct plan *plan, const struct event *event,
			const struct event_request *request)
{
	plan->has_counters = true;
	plan->has_frequency |= !!request->frequency;
	plan->has_precise |= !!request->precise;
	plan->pmu.precise_regs |= request->precise && request->regs;

	/* Without an interrupt of its own, only a user record's context is known. */
	if (!request->precise || request->frequency || event->places != PLACE_USER ||
	    (request->fields & INTERRUPT_FIELDS))
		plan->pmu.precise_batches = false;
}

int plan_add_event(struct plan *plan, const struct event_request *request, struct refusal *refusal)
{
	struct event *event = &plan->events[plan->nr_events];
	u8 levels = request->levels ?: LEVELS_BOTH;
	struct source *source;
	int err;

	if (plan->nr_events == PMUSAMP_MAX_EVENTS)
		return refuse(refusal, -E2BIG, "too many events");

	err = check_request(request, refusal);
	if (err)
		return err;

	event->places = places_of(levels, request->contexts);
	if (!event->places)
		return refuse(refusal, -EINVAL, "user mode is never softirq or hardirq context");

	source = find_source(plan, request, levels);
	if (!source)
		return refuse(refusal, -ENOSPC, "there are more events than counters");

	event->id = ++plan->nr_events;
	event->fields = request->fields;
	event->regs = request->regs;
	event->next = source->events;
	source->events = event;
	source->what.levels |= levels_of(event->places);

	if (request->branches)
		add_branches(plan, event, request);
	if (source_is_clock(source))
		plan->has_clocks = true;
	else
		add_counter(plan, event, request);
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
	u64 largest = ring_largest_reservation((u64)plan->ring_pages << PAGE_SHIFT);
	struct event *event;
	int err;

	err = check_sizes(plan, refusal);
	if (err)
		return err;

	plan->pmu.precise_batches &= plan->has_precise;
	for (event = plan->events; event < plan->events + plan->nr_events; event++) {
		branch_filter_finish(&event->branches, plan->pmu.branch_kinds,
				     pmu.features & PMUSAMP_F_TSX);
		event->max_size = sample_max_size(plan, event);
		if (event->max_size > largest)
			return refuse(refusal, -EINVAL, "the ring is too small for these samples");
	}
	return 0;
}
