// SPDX-License-Identifier: GPL-2.0
/* The NMI handler. */
#include <linux/delay.h>
#include <asm/apic.h>
#include <asm/nmi.h>

#include "branch.h"
#include "overflow.h"
#include "precise.h"
#include "throttle.h"

/* Counters that overflow again this often within one NMI are counting little else. */
#define MAX_ROUNDS 4

#define STRAY_WINDOW_NS	  (100 * NSEC_PER_MSEC)
#define STRAY_WINDOW_NMIS 16

#define COST_PROBES	 4
#define PROBE_TIMEOUT_NS (100 * NSEC_PER_MSEC)

/* perf frees the counters first, and only then clears each CPU's debug store pointer. */
#define PERF_RELEASE_MS 20

/* What an NMI costs outside its handler: the greater part, and far more under a hypervisor. */
static u64 nmi_cost_ns __read_mostly;
static DEFINE_PER_CPU(bool, probe_expected);

static noinline void steer(struct sampler *sampler, struct counter *counter, u64 now, u64 overshoot)
{
	period_steer(&counter->period, now - sampler->stopped_ns, 1, overshoot);
}

static __always_inline void serve_counter(struct sampler *sampler, struct counter *counter,
					  const struct hit *hit)
{
	u64 overshoot;

	sample_take(sampler, counter, hit);
	overshoot = pmu_overshoot(&counter->hardware);
	if (counter->period.interval_ns)
		steer(sampler, counter, hit->time, overshoot);
	pmu_load(&counter->hardware, period_left(&counter->period, overshoot));
}

/* While Intel PT is in use, perf's handler acknowledges every overflow, ours too. */
static noinline u64 find_unflagged(struct sampler *sampler)
{
	struct pmu_cpu *cpu = &sampler->pmu;
	u64 slots = pmu_poll(cpu) & ~cpu->precise_slots;

	if (cpu->precise_slots && !cpu->setup->precise_batches && pmu.precise->count(cpu))
		slots |= PMU_PRECISE_PENDING;
	return slots;
}

/*
 * Each overflow raises an NMI, and this one has served them all. If there was just one, another
 * NMI follows only if this one was not ours. That is rare and allowed for only briefly, as a
 * stranger's NMI would be swallowed meanwhile.
 */
static __always_inline void expect_strays(struct sampler *sampler, u64 served, u64 now)
{
	if (likely(!(served & (served - 1)))) {
		sampler->served_one_at = now;
	} else {
		sampler->strays_expected = hweight64(served);
		sampler->strays_until = now + STRAY_WINDOW_NS;
	}
}

static noinline bool claim_stray(struct sampler *sampler)
{
	u64 now;

	if (this_cpu_xchg(probe_expected, false))
		return true;
	if (!sampler || !pmu.late_nmis)
		return false;

	now = ktime_get_mono_fast_ns();
	if (sampler->strays_expected && now <= sampler->strays_until)
		sampler->strays_expected--;
	else if (now - sampler->served_one_at <= STRAY_WINDOW_NMIS * nmi_cost_ns)
		sampler->served_one_at = 0;
	else
		return false;
	return true;
}

/* Serves what pause() found. */
static __always_inline void serve(struct sampler *sampler, struct pt_regs *regs, u64 pending)
{
	u64 slots = pending & ~PMU_PRECISE_PENDING;
	struct hit *hit = &sampler->nmi_hit;

	throttle_start_clock(sampler);
	hit_init(hit, sampler, regs, true);
	if (pmu.late_nmis)
		expect_strays(sampler, pending, hit->time);
	if (unlikely(pending != slots))
		precise_serve(sampler, hit);

	for (; slots; slots &= slots - 1)
		serve_counter(sampler, counter_of(sampler->pmu.by_slot[__ffs(slots)]), hit);

	if (!throttle_charge(sampler, hit->time, nmi_cost_ns))
		throttle_begin(sampler);
}

/* Returns whether a counter has overflowed again meanwhile. */
static __always_inline bool resume(struct sampler *sampler, const struct pt_regs *regs)
{
	sampler->last_nmi_ip = regs->ip;
	return static_call(pmu_resume)(&sampler->pmu, READ_ONCE(sampler->running_slots));
}

/* An NMI that may be a stranger's, or one during which a counter overflowed. */
static noinline int serve_again(struct sampler *sampler, struct pt_regs *regs, int served)
{
	int round;

	for (round = served; round <= MAX_ROUNDS; round++) {
		u64 pending = static_call(pmu_pause)(&sampler->pmu) ?: find_unflagged(sampler);

		/* Nothing froze the branch records in time, so they hold this handler's. */
		branch_cut(sampler);
		if (pending) {
			serve(sampler, regs, pending);
			served++;
		}
		if (round == MAX_ROUNDS)
			throttle_begin(sampler);
		if (!resume(sampler, regs))
			break;
	}

	/* More than 1 tells the kernel that an NMI for a later round may follow, with no work. */
	return served ?: claim_stray(sampler);
}

static int handle_nmi(unsigned int type, struct pt_regs *regs)
{
	struct sampler *sampler = this_sampler();
	u64 pending;

	if (unlikely(!sampler || !READ_ONCE(sampler->owns_pmu)))
		return claim_stray(sampler);

	pending = static_call(pmu_pause)(&sampler->pmu);
	if (unlikely(!pending))
		return serve_again(sampler, regs, 0);

	serve(sampler, regs, pending);
	return unlikely(resume(sampler, regs)) ? serve_again(sampler, regs, 1) : NMI_HANDLED;
}

static u64 time_one_nmi(void)
{
	u64 start, elapsed;

	local_irq_disable();
	this_cpu_write(probe_expected, true);
	start = ktime_get_mono_fast_ns();
	apic->send_IPI(smp_processor_id(), NMI_VECTOR);
	do {
		cpu_relax();
		elapsed = ktime_get_mono_fast_ns() - start;
	} while (this_cpu_read(probe_expected) && elapsed < PROBE_TIMEOUT_NS);
	local_irq_enable();
	return elapsed;
}

int overflow_start(const struct plan *plan, struct refusal *refusal)
{
	unsigned int i;
	int err;

	if (!plan->has_counters)
		return 0;

	err = pmu_claim();
	if (err)
		return refuse(refusal, err, "perf or the NMI watchdog is using the PMU");
	if (plan_only_counts(plan))
		return 0;

	/* Not NMI_FLAG_FIRST: the calls of the other handlers must come before the thaw. */
	err = register_nmi_handler(NMI_LOCAL, handle_nmi, 0, KBUILD_MODNAME);
	if (err) {
		pmu_release();
		return err;
	}

	nmi_cost_ns = U64_MAX;
	for (i = 0; i < COST_PROBES; i++)
		nmi_cost_ns = min(nmi_cost_ns, time_one_nmi());

	if (plan->has_precise)
		msleep(PERF_RELEASE_MS);
	return 0;
}

void overflow_stop(const struct plan *plan)
{
	if (!plan->has_counters)
		return;

	if (!plan_only_counts(plan))
		unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	pmu_release();
}
