// SPDX-License-Identifier: GPL-2.0
#include <linux/interrupt.h>
#include <linux/smp.h>

#include "count.h"

static_assert(NR_SOFTIRQS == PMUSAMP_SOFTIRQ_VECTORS);

static u64 running_time(const struct sampler *sampler)
{
	return (sampler->counting ? ktime_get_mono_fast_ns() : sampler->stopped_at) -
	       sampler->stopped_ns;
}

/* The hooks pass over stopped counters; and counters stop in a task, at a switch or its exit. */
static u64 *current_part(const struct sampler *sampler, struct pmusamp_count *count)
{
	if (sampler->counting && sampler->in_hardirq)
		return &count->hardirq;
	if (sampler->counting && sampler->in_softirq)
		return &count->softirq[sampler->softirq_vector];
	return &count->task;
}

void count_settle(struct sampler *sampler)
{
	struct counter *counter, *end = sampler->counters + sampler->plan->nr_sources;

	for (counter = sampler->counters; counter < end; counter++) {
		u64 value, gain;

		if (source_is_clock(counter->source)) {
			value = running_time(sampler);
			gain = max_t(s64, value - counter->settled, 0);
			counter->settled += gain;
		} else if (counter->hardware.event) {
			value = pmu_read(&counter->hardware);
			gain = (value - counter->settled) & pmu.value_mask;
			counter->settled = value;
		} else {
			continue;
		}
		*current_part(sampler, &counter->count) += gain;
	}
}

static void settle_here(void *unused)
{
	struct sampler *sampler = this_sampler();

	if (sampler && sampler->armed)
		count_settle(sampler);
}

static void add_count(struct pmusamp_count *sum, const struct pmusamp_count *count)
{
	unsigned int vector;

	sum->task += READ_ONCE(count->task);
	sum->hardirq += READ_ONCE(count->hardirq);
	for (vector = 0; vector < PMUSAMP_SOFTIRQ_VECTORS; vector++)
		sum->softirq[vector] += READ_ONCE(count->softirq[vector]);
}

void count_read(struct pmusamp_count *counts)
{
	const struct event *event;
	unsigned int cpu, i;

	on_each_cpu(settle_here, NULL, true);
	for_each_possible_cpu(cpu) {
		const struct sampler *sampler = sampler_of(cpu);

		for (i = 0; sampler && i < sampler->plan->nr_sources; i++)
			for (event = sampler->counters[i].events; event; event = event->next)
				add_count(&counts[event->id - 1], &sampler->counters[i].count);
	}
}
