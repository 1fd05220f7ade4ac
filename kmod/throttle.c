// SPDX-License-Identifier: GPL-2.0
#include "compat.h"
#include "sideband.h"
#include "throttle.h"

u32 throttle_tick_ns __read_mostly;

void throttle_begin(struct sampler *sampler)
{
	WRITE_ONCE(sampler->running_slots, 0);
	WRITE_ONCE(sampler->throttled, true);
	irq_work_queue(&sampler->throttle_work);
}

/* The part of throttle_begin() that an NMI cannot do. */
static void wait_for_window(struct irq_work *work)
{
	struct sampler *sampler = container_of(work, struct sampler, throttle_work);

	/* A late overflow can throttle again what already is, or was until a moment ago. */
	if (!sampler->throttled_at) {
		WRITE_ONCE(sampler->throttled, true);
		sampler->throttled_at = ktime_get_mono_fast_ns();
		sampler->health.throttles++;
		sideband_throttle(PERF_RECORD_THROTTLE);
		hrtimer_start(&sampler->throttle_timer, budget_end_window(&sampler->budget),
			      HRTIMER_MODE_ABS_PINNED_HARD);
	}
	sampler_update(sampler);
}

static void end_throttle(struct sampler *sampler)
{
	sampler->health.throttled_ns += ktime_get_mono_fast_ns() - sampler->throttled_at;
	sampler->throttled_at = 0;
	sideband_throttle(PERF_RECORD_UNTHROTTLE);
	WRITE_ONCE(sampler->throttled, false);
	sampler_update(sampler);
}

static enum hrtimer_restart window_ended(struct hrtimer *timer)
{
	end_throttle(container_of(timer, struct sampler, throttle_timer));
	return HRTIMER_NORESTART;
}

void throttle_init(struct sampler *sampler)
{
	/* Without a calibrated TSC, only the overheads are charged. */
	throttle_tick_ns = tsc_khz ? (NSEC_PER_MSEC << 16) / tsc_khz : 0;
	sampler->throttle_work = IRQ_WORK_INIT_HARD(wait_for_window);
	hrtimer_setup(&sampler->throttle_timer, window_ended, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_PINNED_HARD);
}

void throttle_cancel(struct sampler *sampler)
{
	irq_work_sync(&sampler->throttle_work);
	hrtimer_cancel(&sampler->throttle_timer);

	local_irq_disable();
	if (sampler->throttled_at)
		end_throttle(sampler);
	local_irq_enable();
}
