// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "branch.h"
#include "clock.h"
#include "count.h"
#include "decode.h"
#include "precise.h"
#include "sampler.h"
#include "throttle.h"
#include "unwind.h"

#define SIDEBAND_PAGES (SZ_256K / PAGE_SIZE)

/* How long an overflow's interrupt may take to arrive. Hypervisors need the most. */
#define MAX_INTERRUPT_DELAY_US 1000
#define MAX_STRAY_DELAY_US     100

DEFINE_PER_CPU(struct sampler *, samplers);

static int alloc_rings(struct sampler *sampler)
{
	const struct plan *plan = sampler->plan;
	bool samples = cpumask_test_cpu(sampler->cpu, &plan->cpus);
	int node = cpu_to_node(sampler->cpu);
	int err;

	/* Tasks map files on any CPU, sampled or not. */
	err = ring_alloc(&sampler->rings[RING_SIDEBAND], SIDEBAND_PAGES, node);
	if (!err && samples && plan->has_clocks)
		err = ring_alloc(&sampler->rings[RING_CLOCK], plan->ring_pages, node);
	if (!err && samples && plan->has_counters)
		err = ring_alloc(&sampler->rings[RING_COUNTER], plan->ring_pages, node);
	return err;
}

static int alloc_caches(struct sampler *sampler)
{
	const struct plan *plan = sampler->plan;
	int node = cpu_to_node(sampler->cpu);
	bool unwinds = false;
	unsigned int i;

	for (i = 0; i < plan->nr_events; i++)
		unwinds |= (plan->events[i].fields & PERF_SAMPLE_CALLCHAIN) &&
			   plan->events[i].places != PLACE_USER;

	if (plan->pmu.branch_kinds) {
		sampler->decode_cache = kvzalloc_node(sizeof(struct decode_cache), GFP_KERNEL,
						      node);
		if (!sampler->decode_cache)
			return -ENOMEM;
	}
	if (unwinds) {
		/* A timer's walk can be interrupted by an NMI's, so each ring's writer has its own. */
		sampler->unwind_cache = kvzalloc_node(2 * sizeof(struct rule_cache), GFP_KERNEL,
						      node);
		if (!sampler->unwind_cache)
			return -ENOMEM;
	}
	return 0;
}

static u64 min_period(const struct source *source)
{
	if (source->what.precise == 3)
		return MIN_EVEN_PERIOD;
	return source->what.precise ? 1 : PMUSAMP_MIN_PERIOD;
}

static void init_counter(struct sampler *sampler, struct counter *counter,
			 const struct source *source)
{
	u64 min = max(min_period(source), pmu.min_period);

	counter->source = source;
	counter->events = source->events;
	if (source_is_clock(source)) {
		counter->ring = &sampler->rings[RING_CLOCK];
		clock_init(counter);
		return;
	}

	if (!(source->what.cores & sampler->pmu.core))
		return;

	counter->ring = &sampler->rings[RING_COUNTER];
	counter->hardware.event = &source->what;
	sampler->pmu.counters[sampler->pmu.nr_counters++] = &counter->hardware;
	if (source->frequency)
		period_init_steered(&counter->period, NSEC_PER_SEC / source->frequency, min,
				    min_t(u64, pmu.max_period, PMUSAMP_MAX_PERIOD), 0);
	else
		counter->period = (struct period){ .events = source->period, .min = min };
}

struct sampler *sampler_create(const struct plan *plan, unsigned int cpu)
{
	struct sampler *sampler = kzalloc_node(sizeof(*sampler), GFP_KERNEL, cpu_to_node(cpu));
	unsigned int i;

	if (!sampler)
		return NULL;

	sampler->plan = plan;
	sampler->cpu = cpu;
	sampler->on_target = true;
	sampler->min_timer_latency = U64_MAX;
	sampler->pmu.setup = &plan->pmu;
	sampler->pmu.core = pmu_this_core();
	for (i = 0; i < plan->nr_sources; i++)
		init_counter(sampler, &sampler->counters[i], &plan->sources[i]);
	throttle_init(sampler);

	if (!plan_only_counts(plan) && (alloc_rings(sampler) || alloc_caches(sampler))) {
		sampler_free(sampler);
		return NULL;
	}
	return sampler;
}

void sampler_free(struct sampler *sampler)
{
	unsigned int kind;

	for (kind = 0; kind < RING_KINDS; kind++)
		ring_free(&sampler->rings[kind]);
	kvfree(sampler->unwind_cache);
	kvfree(sampler->decode_cache);
	kfree(sampler);
}

static void set_counting(struct sampler *sampler, bool counting)
{
	const struct plan *plan = sampler->plan;

	sampler->counting = counting;
	sampler->cuts_branches = counting && plan->pmu.branch_kinds && !plan->pmu.call_stack;
	branch_cut(sampler);

	if (plan->needs_running_time && counting)
		sampler->stopped_ns += ktime_get_mono_fast_ns() - sampler->stopped_at;
	else if (plan->needs_running_time)
		sampler->stopped_at = ktime_get_mono_fast_ns();

	if (plan->has_clocks && counting && !plan_only_counts(plan))
		clock_start_all(sampler);
}

static void run_slots(struct sampler *sampler, u64 slots)
{
	if (slots != READ_ONCE(sampler->running_slots)) {
		WRITE_ONCE(sampler->running_slots, slots);
		pmu.ops.run(&sampler->pmu, slots);
	}
}

/*
 * An NMI that throttles in the middle of this can be overruled. That lasts until the throttle's
 * irq_work calls here again, as soon as interrupts are on.
 */
void sampler_update(struct sampler *sampler)
{
	bool active = sampler->armed && sampler->enabled;
	bool counting = active && sampler->on_target && !READ_ONCE(sampler->throttled);
	bool permitted = active && sampler->pmu.precise_slots && !sampler->has_vcpu;
	u64 slots = counting ? sampler->pmu.slots : 0;

	if (counting != sampler->counting)
		set_counting(sampler, counting);

	if (permitted != sampler->precise_permitted) {
		/* The manual wants precise counters stopped while this changes. */
		WRITE_ONCE(sampler->running_slots, 0);
		pmu.ops.run(&sampler->pmu, 0);
		pmu.precise->permit(&sampler->pmu, permitted);
		sampler->precise_permitted = permitted;
	}
	run_slots(sampler, permitted ? slots : slots & ~sampler->pmu.precise_slots);
}

static int arm_pmu(struct sampler *sampler, struct refusal *refusal)
{
	struct pmu_cpu *cpu = &sampler->pmu;
	unsigned int i;
	int err;

	err = pmu_arm(cpu, &i, refusal);
	if (err) {
		refusal->event_id = counter_of(cpu->counters[i])->events->id;
		return err;
	}

	for (i = 0; i < cpu->nr_counters; i++) {
		struct pmu_counter *hardware = cpu->counters[i];
		u64 period = counter_of(hardware)->period.events;

		/* A counter that only counts has no period, and starts from 0. */
		pmu_load(hardware, period);
		counter_of(hardware)->settled = 0;
		if (hardware->event->precise)
			pmu.precise->set_period(cpu, hardware, period);
	}
	precise_note_time(sampler, ktime_get_mono_fast_ns());

	barrier();
	WRITE_ONCE(sampler->owns_pmu, true);
	return 0;
}

int sampler_arm(struct sampler *sampler, struct refusal *refusal)
{
	int err = 0;

	local_irq_disable();
	if (sampler->plan->has_counters)
		err = arm_pmu(sampler, refusal);
	sampler->armed = !err;
	sampler_update(sampler);
	local_irq_enable();
	return err;
}

/* An overflow that never became a sample must still add up. */
static void settle_overflows(struct sampler *sampler)
{
	unsigned int i;

	for (i = 0; i < sampler->pmu.nr_counters; i++) {
		struct counter *counter = counter_of(sampler->pmu.counters[i]);

		if (!pmu_is_wrapped(pmu_read(&counter->hardware)))
			continue;
		sample_take(sampler, counter, &(struct hit){ .place = 0 });
		if (!counter->source->what.precise)
			sampler->health.silent_overflows++;
	}
}

/* An interrupt still on its way would find no handler that knows it. */
static void await_interrupts(struct sampler *sampler)
{
	unsigned int waited;

	for (waited = 0; pmu.ops.pause(&sampler->pmu) && waited < MAX_INTERRUPT_DELAY_US; waited++)
		udelay(1);
	if (pmu.late_nmis)
		udelay(MAX_STRAY_DELAY_US);
}

static void disarm_pmu(struct sampler *sampler)
{
	bool samples = !plan_only_counts(sampler->plan);

	if (samples)
		await_interrupts(sampler);
	precise_flush(sampler);
	WRITE_ONCE(sampler->owns_pmu, false);
	barrier();
	if (samples)
		settle_overflows(sampler);
	pmu_disarm(&sampler->pmu);
}

void sampler_disarm(struct sampler *sampler)
{
	if (!sampler->armed)
		return;

	local_irq_disable();
	sampler->armed = false;
	sampler_update(sampler);
	if (plan_only_counts(sampler->plan))
		count_settle(sampler);
	if (sampler->owns_pmu)
		disarm_pmu(sampler);
	local_irq_enable();

	clock_cancel_all(sampler);
	throttle_cancel(sampler);
}

void sampler_add_counts(const struct sampler *sampler, struct pmusamp_tally *tallies,
			struct pmusamp_health *health)
{
	const struct event *event;
	unsigned int i, context;

	for (i = 0; i < sampler->plan->nr_sources; i++) {
		const struct counter *counter = &sampler->counters[i];

		for (event = counter->events; event; event = event->next) {
			const struct pmusamp_tally *own = &sampler->tallies[event->id - 1];
			struct pmusamp_tally *sum = &tallies[event->id - 1];

			sum->overflows += READ_ONCE(counter->overflows);
			sum->filtered += READ_ONCE(own->filtered);
			sum->lost += READ_ONCE(own->lost);
			for (context = 0; context < PMUSAMP_CONTEXT_COUNT; context++)
				sum->written[context] += READ_ONCE(own->written[context]);
		}
	}

	health->sideband_lost += READ_ONCE(sampler->health.sideband_lost);
	health->throttles += READ_ONCE(sampler->health.throttles);
	health->throttled_ns += READ_ONCE(sampler->health.throttled_ns);
	health->precise_pauses += READ_ONCE(sampler->health.precise_pauses);
	health->silent_overflows += READ_ONCE(sampler->health.silent_overflows);
}
