// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/task_stack.h>
#include <linux/smp.h>
#include <asm/msr.h>

#include "precise.h"

void precise_note_time(struct sampler *sampler, u64 now)
{
	sampler->drained_ns = now;
	sampler->drained_tsc = rdtsc();
}

/* Two readings of both clocks, between which each record of a batch was written. */
struct time_span {
	u64 first_ns, first_tsc;
	u64 ns, ticks;
};

static struct time_span span_since_drain(struct sampler *sampler, u64 now)
{
	struct time_span span = { sampler->drained_ns, sampler->drained_tsc };

	precise_note_time(sampler, now);
	span.ns = max_t(s64, now - span.first_ns, 0);
	span.ticks = sampler->drained_tsc - span.first_tsc ?: 1;
	return span;
}

static u64 time_within(const struct time_span *span, u64 tsc)
{
	u64 ticks = min(tsc - span->first_tsc, span->ticks);

	return span->first_ns + mul_u64_u64_div_u64(ticks, span->ns, span->ticks);
}

/* A record's privilege level comes from its own IP, and only kernel records need the NMI's help. */
static void place_record(struct hit *hit, struct pmu_precise_record *record,
			 const struct hit *interrupt)
{
	if (is_kernel_address(record->regs.ip)) {
		hit_place_in_kernel(hit, user_mode(interrupt->regs) ? PMUSAMP_CONTEXT_UNKNOWN :
								      interrupt->context);
		record->regs.cs = __KERNEL_CS;
		record->regs.ss = __KERNEL_DS;
	} else {
		hit_place_in_user(hit);
		record->regs.cs = task_pt_regs(current)->cs;
		record->regs.ss = task_pt_regs(current)->ss;
	}
	hit->misc |= PERF_RECORD_MISC_EXACT_IP;
	if (!interrupt->place)
		hit->place = 0;
}

static void steer(struct sampler *sampler, struct counter *counter, u64 now)
{
	u64 old = counter->period.events;
	u32 records = counter->records;

	counter->records = 0;
	if (!records || !counter->period.interval_ns)
		return;

	/* The counter reloads itself, so overflows on the way in show as further records. */
	period_steer(&counter->period, now - sampler->stopped_ns, records, (records - 1) * old);
	if (counter->period.events != old) {
		pmu.precise->set_period(&sampler->pmu, &counter->hardware, counter->period.events);
		pmu_load(&counter->hardware, counter->period.events);
	}
}

/* A counter that finds the buffer full writes no record, and does not reload itself. */
static noinline void restart_stalled(struct sampler *sampler)
{
	struct pmu_cpu *cpu = &sampler->pmu;
	const struct event *event;
	u64 slots;

	for (slots = pmu_poll(cpu) & cpu->precise_slots; slots; slots &= slots - 1) {
		struct counter *counter = counter_of(cpu->by_slot[__ffs(slots)]);

		counter->overflows++;
		for (event = counter->events; event; event = event->next)
			sampler->tallies[event->id - 1].lost++;
		pmu_load(&counter->hardware, counter->period.events);
	}
}

static void drain(struct sampler *sampler, const struct hit *interrupt)
{
	struct pmu_cpu *cpu = &sampler->pmu;
	unsigned int count = pmu.precise->count(cpu), index;
	bool batched = cpu->setup->precise_batches;
	struct pmu_precise_record record;
	struct hit hit = *interrupt;
	struct time_span span = {};
	u64 slots;

	if (batched)
		span = span_since_drain(sampler, interrupt->time);

	hit.precise = &record;
	hit.event_regs = &record.regs;
	for (index = 0; index < count; index++) {
		pmu.precise->read(cpu, index, &record);
		place_record(&hit, &record, interrupt);
		if (batched)
			hit.time = time_within(&span, record.tsc);

		for (slots = record.slots & cpu->precise_slots; slots; slots &= slots - 1) {
			struct counter *counter = counter_of(cpu->by_slot[__ffs(slots)]);

			sample_take(sampler, counter, &hit);
			counter->records++;
		}
	}
	pmu.precise->discard(cpu);
	if (unlikely(count == cpu->precise_capacity))
		restart_stalled(sampler);

	for (slots = cpu->precise_slots; slots; slots &= slots - 1)
		steer(sampler, counter_of(cpu->by_slot[__ffs(slots)]), interrupt->time);
}

void precise_serve(struct sampler *sampler, const struct hit *interrupt)
{
	if (!READ_ONCE(sampler->flushing))
		drain(sampler, interrupt);
}

static bool has_unfinished_batch(const struct sampler *sampler)
{
	return sampler->plan->pmu.precise_batches && READ_ONCE(sampler->owns_pmu) &&
	       sampler->pmu.precise_slots && pmu.precise->count(&sampler->pmu);
}

/*
 * Batches are of user-mode events alone, so the CPU adds no record meanwhile, and an NMI has
 * nothing to write to the ring that this does not.
 */
void precise_flush(struct sampler *sampler)
{
	struct hit hit;

	if (!has_unfinished_batch(sampler))
		return;

	WRITE_ONCE(sampler->flushing, true);
	barrier();
	hit_init(&hit, sampler, task_pt_regs(current), false);
	drain(sampler, &hit);
	barrier();
	WRITE_ONCE(sampler->flushing, false);
}

static bool needs_flush(int cpu, void *unused)
{
	struct sampler *sampler = sampler_of(cpu);

	return sampler && has_unfinished_batch(sampler);
}

static void flush_here(void *unused)
{
	precise_flush(this_sampler());
}

void precise_flush_all(void)
{
	on_each_cpu_cond(needs_flush, flush_here, NULL, true);
}
