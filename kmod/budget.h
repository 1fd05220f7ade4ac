/* SPDX-License-Identifier: GPL-2.0 */
/* The time that sampling interrupts may take on one CPU. Any context. */
#ifndef PMUSAMP_BUDGET_H
#define PMUSAMP_BUDGET_H

#include <uapi/pmusamp.h>

#include "pure.h"

#define BUDGET_WINDOW_NS 20000000ULL
#define BUDGET_NS	 (BUDGET_WINDOW_NS * PMUSAMP_MAX_CPU_PERCENT / 100)

/* An interrupt that seems longer was held up, by an SMI or a hypervisor. */
#define BUDGET_MAX_CHARGE_NS (BUDGET_NS / 8)

struct budget {
	u64 window_end;
	u64 spent;
};

/* Charges an interrupt that began at @now. Returns false if none may follow before window_end. */
static __always_inline bool budget_charge(struct budget *budget, u64 now, u64 cost)
{
	if (unlikely(now >= budget->window_end)) {
		budget->window_end = now + BUDGET_WINDOW_NS;
		budget->spent = 0;
	}
	budget->spent += min_t(u64, cost, BUDGET_MAX_CHARGE_NS);
	return budget->spent < BUDGET_NS;
}

#endif
