// SPDX-License-Identifier: GPL-2.0
/*
 * Periods are prime, so that they keep step with no loop, and long enough not to be throttled.
 * The bounds allow for skid, and for the interrupts and other work of a busy machine.
 */
#include "pmurec/check_proofs.h"

#include <asm/perf_regs.h>

#include "client/refusal.h"
#include "pmurec/check_workload.h"

#define TIMER		 "cpu-clock/period=500000/"
#define TIMED_WORK_NS	 (40 * NS_PER_MS)
#define ENOUGH_SAMPLES	 5
#define ATTEMPTS	 5
#define OVERFLOW_PERIOD	 1000003
#define OVERFLOWS	 20
#define OVERFLOWS_MARGIN 2
#define BRANCH_ROUNDS	 100000
#define TRANSACTIONS	 1000

#define conclude(finding, proven, ...) \
	(error_set(finding, __VA_ARGS__), (proven) ? VERDICT_OK : VERDICT_FAILED)

static bool is_user(const struct trial_sample *sample)
{
	return (sample->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
}

static size_t count_in_spin(const struct bench *bench)
{
	size_t count = 0;

	for_each_sample(sample, bench)
		count += is_in_spin(sample->ip);
	return count;
}

/* Work that lasts a fixed time may get little of a busy CPU, so it is tried again for longer. */
static enum verdict run_timed(struct bench *bench, struct trial trial, enum pmusamp_context context,
			      struct error *finding)
{
	enum verdict verdict;
	int attempt = 0;

	do {
		trial.amount = (uint64_t)TIMED_WORK_NS << attempt;
		verdict = trial_run(bench, &trial, finding);
	} while (verdict == VERDICT_OK && ++attempt < ATTEMPTS &&
		 bench->counts.tallies[0].written[context] < 2 * ENOUGH_SAMPLES);
	return verdict;
}

static enum verdict prove_timer(struct prover *prover, struct error *finding)
{
	const struct trial trial = { .events = TIMER "u", .work = work_spin_for };
	enum verdict verdict = run_timed(&prover->bench, trial, PMUSAMP_CONTEXT_TASK, finding);
	size_t count = count_in_spin(&prover->bench);

	if (verdict != VERDICT_OK)
		return verdict;
	return conclude(finding, count >= ENOUGH_SAMPLES, "%zu samples in the workload", count);
}

static enum verdict prove_interrupts(struct prover *prover, struct error *finding)
{
	const struct trial trial = {
		.events = "instructions/period=" NUMBER(OVERFLOW_PERIOD) ",name=instructions/u",
		.work = work_spin,
		.amount = (OVERFLOWS * OVERFLOW_PERIOD + OVERFLOW_PERIOD / 2) / SPIN_INSTRUCTIONS,
	};
	struct bench *bench = &prover->bench;
	enum verdict verdict = trial_run(bench, &trial, finding);
	size_t count = count_in_spin(bench);

	if (verdict != VERDICT_OK)
		return verdict;
	if (!count && bench->counts.health.silent_overflows)
		return conclude(finding, false, SILENT_COUNTERS);
	if (!count)
		return conclude(
			finding, false,
			"the counters do not count, as under a hypervisor that only pretends to have a PMU. Use -e cpu-clock.");
	return conclude(finding,
			count + OVERFLOWS_MARGIN >= OVERFLOWS &&
				count <= OVERFLOWS + OVERFLOWS_MARGIN,
			"%zu samples, of %d expected", count, OVERFLOWS);
}

static const char *best_event(const struct prover *prover)
{
	return prover->proven & HAS_INTERRUPTS ? "cycles/freq=2000/" : TIMER;
}

static enum verdict prove_registers(struct prover *prover, struct error *finding)
{
	const struct trial trial = {
		.events = best_event(prover),
		.fields = PERF_SAMPLE_REGS_INTR,
		.registers = 1ULL << PERF_REG_X86_R8,
		.work = work_spin_for,
	};
	struct bench *bench = &prover->bench;
	enum verdict verdict = run_timed(bench, trial, PMUSAMP_CONTEXT_TASK, finding);
	size_t count = count_in_spin(bench), right = 0;

	/* The ABI comes first. */
	for_each_sample(sample, bench)
		right += is_in_spin(sample->ip) && sample->fields[1] == SPIN_R8;
	if (verdict != VERDICT_OK)
		return verdict;
	return conclude(finding, count >= ENOUGH_SAMPLES && right == count,
			"%zu of %zu samples hold the known value", right, count);
}

/* User mode is always task. Of the hardirqs' workload, only kernel mode is sampled. */
static enum verdict prove_context(struct bench *bench, struct trial trial,
				  enum pmusamp_context context, struct error *finding)
{
	enum verdict verdict = run_timed(bench, trial, context, finding);
	size_t inside = 0, task = 0, impossible = 0;

	for_each_sample(sample, bench) {
		inside += sample->context == context;
		task += sample->context == PMUSAMP_CONTEXT_TASK;
		impossible += is_user(sample) && sample->context != PMUSAMP_CONTEXT_TASK;
	}
	if (verdict != VERDICT_OK)
		return verdict;
	return conclude(finding,
			inside >= ENOUGH_SAMPLES && !impossible &&
				(task || context == PMUSAMP_CONTEXT_HARDIRQ),
			"%zu samples inside, %zu in the task, %zu impossible", inside, task,
			impossible);
}

static enum verdict prove_softirq(struct prover *prover, struct error *finding)
{
	const struct trial trial = { .events = best_event(prover), .work = work_loopback };

	if (has_loopback())
		return prove_context(&prover->bench, trial, PMUSAMP_CONTEXT_SOFTIRQ, finding);
	error_set(finding, "this needs the loopback interface: ip link set lo up");
	return VERDICT_SKIPPED;
}

/* The timer is there for the hardirqs that it causes. */
static enum verdict prove_hardirq(struct prover *prover, struct error *finding)
{
	const struct trial trial = {
		.events = "cycles/period=10007/k,cpu-clock/period=250000/u",
		.work = work_spin_for,
	};

	return prove_context(&prover->bench, trial, PMUSAMP_CONTEXT_HARDIRQ, finding);
}

static const struct known_branch *branch_at(uint64_t address)
{
	for (size_t i = 0; i < KNOWN_BRANCHES; i++)
		if (address == (uintptr_t)known_branches[i].from)
			return &known_branches[i];
	return NULL;
}

static bool keeps(uint64_t filter, const struct known_branch *branch)
{
	return filter & (branch->filters | PERF_SAMPLE_BRANCH_ANY);
}

/* Every branch of the class must be seen with its true target, and no other. */
static enum verdict prove_branches(struct prover *prover, struct error *finding)
{
	const struct trial trial = {
		.events = "instructions/period=100003/u",
		.fields = PERF_SAMPLE_BRANCH_STACK,
		.branches = prover->branch_filter | PERF_SAMPLE_BRANCH_USER,
		.work = work_branches,
		.amount = BRANCH_ROUNDS,
	};
	enum verdict verdict = trial_run(&prover->bench, &trial, finding);
	size_t right = 0, wrong = 0, sites = 0, sites_seen = 0;
	bool seen[KNOWN_BRANCHES] = {};

	for_each_sample(sample, &prover->bench) {
		const struct perf_branch_entry *entries = (const void *)&sample->fields[1];

		for (size_t i = 0; i < sample->fields[0]; i++) {
			const struct known_branch *known = branch_at(entries[i].from);

			if (known && keeps(prover->branch_filter, known) &&
			    entries[i].to == (uintptr_t)known->to) {
				seen[known - known_branches] = true;
				right++;
			} else if (is_in_branches(entries[i].from)) {
				wrong++;
			}
		}
	}
	for (size_t i = 0; i < KNOWN_BRANCHES; i++) {
		sites += keeps(prover->branch_filter, &known_branches[i]);
		sites_seen += seen[i];
	}
	if (verdict != VERDICT_OK)
		return verdict;
	return conclude(finding, !wrong && sites_seen == sites,
			"%zu branches right and %zu wrong, from %zu of %zu sites", right, wrong,
			sites_seen, sites);
}

/* With skid, samples would fall on the instructions between the branches as well. */
static enum verdict prove_precise(struct prover *prover, struct error *finding)
{
	const struct trial trial = {
		.events = "taken-branches/period=30011,name=taken-branches:pp/upp",
		.work = work_branches,
		.amount = BRANCH_ROUNDS,
	};
	enum verdict verdict = trial_run(&prover->bench, &trial, finding);
	size_t count = 0, exact = 0;

	for_each_sample(sample, &prover->bench) {
		count += is_in_branches(sample->ip);
		exact += branch_at(sample->ip) && sample->header.misc & PERF_RECORD_MISC_EXACT_IP;
	}
	if (verdict != VERDICT_OK)
		return verdict;
	return conclude(finding, count >= ENOUGH_SAMPLES && exact == count,
			"%zu of %zu samples are on a branch itself", exact, count);
}

/* An interrupt may abort a transaction before it reaches its XABORT. */
static enum verdict prove_aborts(struct prover *prover, struct error *finding)
{
	const struct trial trial = {
		.events = "tx-abort/period=53,name=tx-abort:pp/upp",
		.fields = PERF_SAMPLE_TRANSACTION,
		.work = work_aborts,
		.amount = TRANSACTIONS,
	};
	const uint64_t cause = PERF_TXN_TRANSACTION | PERF_TXN_SYNC;
	enum verdict verdict = trial_run(&prover->bench, &trial, finding);
	size_t count = 0, right = 0;

	for_each_sample(sample, &prover->bench) {
		count++;
		right += (sample->fields[0] & cause) == cause &&
			 sample->fields[0] >> PERF_TXN_ABORT_SHIFT == ABORT_CODE;
	}
	if (verdict != VERDICT_OK)
		return verdict;
	return conclude(finding, right >= ENOUGH_SAMPLES && right > count / 2,
			"%zu of %zu aborts have the known cause and code", right, count);
}

const struct proof proofs[] = {
	{ "cpu-clock", prove_timer, 0, 0, 0 },
	{ "overflow interrupts", prove_interrupts, 0, HAS_INTERRUPTS, 0 },
	{ "registers (-I)", prove_registers, 0, 0, 0 },
	{ "softirq context (:s)", prove_softirq, 0, 0, 0 },
	{ "hardirq context (:i)", prove_hardirq, HAS_INTERRUPTS, 0, 0 },
	{ "-j any", prove_branches, HAS_INTERRUPTS, HAS_BRANCHES, PERF_SAMPLE_BRANCH_ANY },
	{ "-j any_call", prove_branches, HAS_BRANCHES, 0, PERF_SAMPLE_BRANCH_ANY_CALL },
	{ "-j any_ret", prove_branches, HAS_BRANCHES, 0, PERF_SAMPLE_BRANCH_ANY_RETURN },
	{ "-j call", prove_branches, HAS_BRANCHES, 0, PERF_SAMPLE_BRANCH_CALL },
	{ "-j ind_call", prove_branches, HAS_BRANCHES, 0, PERF_SAMPLE_BRANCH_IND_CALL },
	{ "-j ind_jmp", prove_branches, HAS_BRANCHES, 0, PERF_SAMPLE_BRANCH_IND_JUMP },
	{ "-j cond", prove_branches, HAS_BRANCHES, 0, PERF_SAMPLE_BRANCH_COND },
	{ "precise samples (:p)", prove_precise, HAS_INTERRUPTS, 0, 0 },
	{ "TSX aborts", prove_aborts, HAS_INTERRUPTS, 0, 0 },
	{}
};
