// SPDX-License-Identifier: GPL-2.0
#include "pmustat/totals.h"

#include <math.h>

const char *part_name(enum part part)
{
	static const char *const names[PART_COUNT] = {
		"total", "task",     "softirq", "HI",	 "TIMER",   "NET_TX", "NET_RX",
		"BLOCK", "IRQ_POLL", "TASKLET", "SCHED", "HRTIMER", "RCU",    "hardirq",
	};

	return names[part];
}

bool part_is_in(enum part part, uint32_t contexts)
{
	if (!contexts || part == PART_TOTAL)
		return true;
	if (part == PART_TASK)
		return contexts & CONTEXT_BIT(TASK);
	return contexts & (part == PART_HARDIRQ ? CONTEXT_BIT(HARDIRQ) : CONTEXT_BIT(SOFTIRQ));
}

static uint64_t divide(uint64_t sum, uint64_t runs)
{
	return (sum + runs / 2) / runs;
}

static uint64_t mean_of(const struct pmusamp_count *sum, uint64_t runs, uint32_t contexts,
			enum part part)
{
	uint64_t means[PART_COUNT] = {
		[PART_TASK] = divide(sum->task, runs),
		[PART_HARDIRQ] = divide(sum->hardirq, runs),
	};

	for (size_t vector = 0; vector < PMUSAMP_SOFTIRQ_VECTORS; vector++) {
		means[PART_FIRST_VECTOR + vector] = divide(sum->softirq[vector], runs);
		means[PART_SOFTIRQ] += means[PART_FIRST_VECTOR + vector];
	}
	for (enum part context = PART_TASK; context < PART_COUNT; context++)
		if (!part_is_vector(context) && part_is_in(context, contexts))
			means[PART_TOTAL] += means[context];
	return means[part];
}

uint64_t totals_mean(const struct totals *totals, size_t event, uint32_t contexts, enum part part)
{
	return mean_of(&totals->sums[event], totals->runs, contexts, part);
}

/* Welford's method: squares of the counts themselves would drown their differences. */
static void spread_add(struct spread *spread, uint64_t runs, double value)
{
	double distance = value - spread->mean;

	spread->mean += distance / (double)runs;
	spread->squares += distance * (value - spread->mean);
}

double spread_error(const struct spread *spread, uint64_t runs)
{
	return runs > 1 ? sqrt(spread->squares / (double)(runs * (runs - 1))) : 0;
}

double spread_percent(const struct spread *spread, uint64_t runs)
{
	return spread->mean > 0 ? 100 * spread_error(spread, runs) / spread->mean : 0;
}

static void add_gain(struct pmusamp_count *sum, const struct pmusamp_count *before,
		     const struct pmusamp_count *after)
{
	sum->task += after->task - before->task;
	sum->hardirq += after->hardirq - before->hardirq;
	for (size_t vector = 0; vector < PMUSAMP_SOFTIRQ_VECTORS; vector++)
		sum->softirq[vector] += after->softirq[vector] - before->softirq[vector];
}

void totals_add(struct totals *totals, const struct event_list *list,
		const struct pmusamp_count *before, const struct pmusamp_count *after, uint64_t ns)
{
	totals->runs++;
	spread_add(&totals->seconds, totals->runs, (double)ns / NSEC_PER_SEC);

	for (size_t i = 0; i < list->count; i++) {
		struct pmusamp_count gain = {};

		add_gain(&gain, &before[i], &after[i]);
		add_gain(&totals->sums[i], &before[i], &after[i]);
		for (enum part part = 0; part < PART_COUNT; part++)
			spread_add(&totals->spreads[i][part], totals->runs,
				   (double)mean_of(&gain, 1, list->events[i].contexts, part));
	}
}
