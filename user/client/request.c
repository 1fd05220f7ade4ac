// SPDX-License-Identifier: GPL-2.0
#include "client/request.h"

#include "events/cpu.h"

#define AMD_ZEN2_FAMILY 0x17

#define TSX_BRANCHES \
	(PERF_SAMPLE_BRANCH_ABORT_TX | PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX)

bool request_uses_pmu(const struct request *request)
{
	for (size_t i = 0; i < request->list.count; i++)
		if (!event_is_clock(&request->list.events[i]))
			return true;
	return false;
}

bool request_samples_kernel(const struct request *request)
{
	for (size_t i = 0; i < request->list.count; i++)
		if (request->list.events[i].levels & PMUSAMP_LEVEL_KERNEL)
			return true;
	return false;
}

bool request_has_targets(const struct request *request)
{
	return request->pids.count || request->tids.count;
}

static const char *why_no_precise(void)
{
	if (cpu_identity()->is_amd)
		return "AMD's counterpart, IBS, is not supported";
	return cpu_is_virtual() ?
		       "a hypervisor usually hides it" :
		       "PEBS from before Skylake, or of an unknown format, is not supported";
}

static const char *why_no_branches(void)
{
	const struct cpu_identity *cpu = cpu_identity();

	if (cpu_is_virtual() && !(cpu->is_amd && cpu->family <= AMD_ZEN2_FAMILY))
		return "a hypervisor usually hides them";
	return cpu->is_amd ? "AMD has them from Zen 4 on; Zen 3's BRS is not supported" :
			     "those from before Skylake are not supported";
}

static int check_tsx(const char *what, const struct machine *machine, struct error *error)
{
	if (machine->features & PMUSAMP_F_TSX)
		return 0;
	if (machine->features & PMUSAMP_F_TSX_DISABLED)
		return fail(
			error,
			"'%s' needs TSX, which the kernel has turned off (tsx=off); boot with tsx=on.",
			what);
	return fail(error, "'%s' needs TSX, and this CPU has none.", what);
}

static int check_event(const struct event *event, const struct machine *machine,
		       struct error *error)
{
	if (event_is_clock(event))
		return 0;
	if (!(machine->features & PMUSAMP_F_COUNTERS))
		return fail(error, "'%s' needs a PMU, but %s. -e cpu-clock works without one.",
			    event->name, machine->pmu_missing);
	if (event->needs_tsx && check_tsx(event->name, machine, error))
		return -1;
	if (event->precise && !(machine->features & PMUSAMP_F_PRECISE))
		return fail(
			error,
			"'%s' needs precise sampling (PEBS), and this CPU has none to use (%s). Drop the p.",
			event->name, why_no_precise());
	if (event->cores && machine->features & PMUSAMP_F_HYBRID)
		notice("'%s' counts only on the %s cores.", event->name, core_name(event->cores));
	return 0;
}

int request_check_hardware(const struct request *request, const struct machine *machine,
			   struct error *error)
{
	for (size_t i = 0; i < request->list.count; i++)
		if (check_event(&request->list.events[i], machine, error))
			return -1;

	if (request->branches & PERF_SAMPLE_BRANCH_CALL_STACK &&
	    !(machine->features & PMUSAMP_F_CALL_STACK))
		return fail(
			error,
			"--call-graph lbr and -j stack need branch records (LBR) that keep a call stack, and this CPU has none. Use --call-graph dwarf or fp.");
	if (request->branches && !(machine->features & PMUSAMP_F_BRANCHES))
		return fail(
			error,
			"-j and -b need branch records (LBR), and this CPU has none to use (%s). -g works without them.",
			why_no_branches());
	if (request->branches & TSX_BRANCHES)
		return check_tsx("-j in_tx, no_tx or abort_tx", machine, error);
	return 0;
}
