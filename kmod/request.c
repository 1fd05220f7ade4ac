// SPDX-License-Identifier: GPL-2.0
#include <linux/security.h>

#include "pmu/pmu.h"
#include "request.h"

#define TSX_BRANCHES \
	(PERF_SAMPLE_BRANCH_ABORT_TX | PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX)

static int check_clock(const struct event_request *request, bool only_counts,
		       struct refusal *refusal)
{
	if (request->config != PERF_COUNT_SW_CPU_CLOCK)
		return refuse(refusal, -EINVAL, "the only software event is cpu-clock");
	if (only_counts && request->levels && request->levels != LEVELS_BOTH)
		return refuse(refusal, -EINVAL, "time cannot be counted for one privilege level");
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
	if ((request->branches & PERF_SAMPLE_BRANCH_CALL_STACK) && !pmu.branch->write)
		return refuse(refusal, -EOPNOTSUPP,
			      "this CPU's branch records cannot keep a call stack");
	if (request->cores == PMUSAMP_CORE_EFFICIENCY && !(pmu.features & PMUSAMP_F_HYBRID))
		return refuse(refusal, -EOPNOTSUPP, "this CPU has no efficiency cores");
	if (request->precise && !pmu.precise)
		return refuse(refusal, -EOPNOTSUPP, "this CPU has no supported precise events");
	if (((request->fields & PERF_SAMPLE_TRANSACTION) || (request->branches & TSX_BRANCHES)) &&
	    !(pmu.features & PMUSAMP_F_TSX))
		return refuse(refusal, -EOPNOTSUPP, "transaction data needs TSX");
	if (request->period > pmu.max_period)
		return refuse(refusal, -ERANGE, "the period is more than a counter can hold");
	if (request->period && request->period < pmu.min_period)
		return refuse(refusal, -ERANGE,
			      "an erratum of this CPU forbids a period below 128");
	if (request->period && request->period < PMUSAMP_MIN_PERIOD && !request->precise)
		return refuse(refusal, -ERANGE, "only a precise event can have a period of 1");
	return 0;
}

static int check_fields(const struct event_request *request, struct refusal *refusal)
{
	if (!(request->fields & PERF_SAMPLE_BRANCH_STACK) != !request->branches ||
	    !(request->fields & PERF_SAMPLE_REGS_INTR) != !request->regs ||
	    !(request->fields & PERF_SAMPLE_REGS_USER) != !request->user_regs ||
	    !(request->fields & PERF_SAMPLE_STACK_USER) != !request->user_stack)
		return refuse(refusal, -EINVAL, "a field and its selection go together");
	if (request->user_stack > PMUSAMP_MAX_USER_STACK || request->user_stack % sizeof(u64))
		return refuse(refusal, -ERANGE,
			      "the user stack's size is too large, or no multiple of 8");
	if (request->branches && !(request->branches & PMUSAMP_BRANCH_KINDS))
		return refuse(refusal, -EINVAL, "the branch filter names no kind of branch");
	if ((request->fields & PRECISE_FIELDS) && !request->precise)
		return refuse(refusal, -EINVAL,
			      "addresses, weights and transactions need a precise event");
	if (request->regs && security_locked_down(LOCKDOWN_PERF))
		return refuse(refusal, -EACCES, "kernel lockdown forbids sampling registers");
	return 0;
}

static int check_counted(const struct event_request *request, struct refusal *refusal)
{
	if (request->period || request->frequency || request->contexts || request->precise ||
	    request->fields || request->has_cgroup)
		return refuse(refusal, -EINVAL, "a counted event has nothing that samples need");
	return 0;
}

static int check_sampled(const struct event_request *request, struct refusal *refusal)
{
	if (!request->period == !request->frequency)
		return refuse(refusal, -EINVAL, "an event needs either a period or a frequency");
	if (request->period > PMUSAMP_MAX_PERIOD || request->frequency > PMUSAMP_MAX_FREQUENCY)
		return refuse(refusal, -ERANGE, "the period or frequency is too large");
	return 0;
}

int request_check(const struct event_request *request, bool only_counts, struct refusal *refusal)
{
	int err = only_counts ? check_counted(request, refusal) : check_sampled(request, refusal);

	if (!err)
		err = check_fields(request, refusal);
	if (err)
		return err;
	if (request->type == PERF_TYPE_SOFTWARE)
		return check_clock(request, only_counts, refusal);
	return check_counter(request, refusal);
}
