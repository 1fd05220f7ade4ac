/* SPDX-License-Identifier: GPL-2.0 */
/* The time that sampling interrupts may take on one CPU. Any context. */
#ifndef PMUSAMP_BUDGET_H
#define PMUSAMP_BUDGET_H

#include <uapi/pmusamp.h>

#include "pure.h"

#define BUDGET_WINDOW_NS 20000000ULL
#define BUDGET_NS	 (BUDGET_WINDOW_NS * PMUSAMP_MAX_CPU_PERCENT / 100)

/*
 * A longer interrupt, or time between two bookings, counts only this much. It may be time that an
 * SMI or a hypervisor took, and the share that matters is of the time that the CPU really runs.
 */
#define BUDGET_MAX_STEP_NS (BUDGET_NS / 8)

/* Interrupts are booked together, once they have cost this much. */
#define BUDGET_BATCH_NS (BUDGET_MAX_STEP_NS / 16)

struct budget {
	u64 unbooked;
	u64 last;
	u64 elapsed, spent; /* in this window */
};

/* Charges an interrupt that began at @now. Returns false if the window's budget is spent. */
static __always_inline bool budget_charge(struct budget *budget, u64 now, u64 cost)
{
	budget->unbooked += cost;
	if (likely(budget->unbooked < BUDGET_BATCH_NS))
		return true;

	budget->elapsed += min_t(u64, now - budget->last, BUDGET_MAX_STEP_NS);
	budget->last = now;
	if (unlikely(budget->elapsed >= BUDGET_WINDOW_NS)) {
		budget->elapsed = 0;
		budget->spent = 0;
	}
	budget->spent += min_t(u64, budget->unbooked, BUDGET_MAX_STEP_NS);
	budget->unbooked = 0;
	return budget->spent < BUDGET_NS;
}

/* Gives up the rest of the window. Returns when the next begins. */
static inline u64 budget_end_window(struct budget *budget)
{
	u64 next = budget->last + BUDGET_WINDOW_NS - budget->elapsed;

	*budget = (struct budget){ .last = next };
	return next;
}

#endif
