// SPDX-License-Identifier: GPL-2.0
/*
 * tsx ROUNDS: runs transactions that end in known ways, checks what each leaves in memory and in
 * EAX, and prints "NAME COUNT" for each way. For each round:
 *
 *   commit    6  in tx_commit
 *   code_11   1  in tx_code_11: XABORT 0x11, after SHORT_TURNS of spin()
 *   code_22   2  in tx_code_22: XABORT 0x22, after LONG_TURNS
 *   capacity  3  in tx_capacity
 *   conflict  4  in tx_conflict, or none if there is only one CPU
 *   syscall   5  in tx_syscall
 *
 * A transaction that ends otherwise, as when an interrupt comes, counts as "other" and is run
 * again. But EAX can't tell an interrupt from a system call, so in tx_syscall it counts as one.
 * The labels at_code_11, at_code_22 and at_syscall are on the instructions that abort.
 */
#include <cpuid.h>
#include <immintrin.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "workload.h"

#define TRANSACTION __attribute__((target("rtm"))) LANDMARK

#define SHORT_TURNS 10
#define LONG_TURNS  100
/* Lets the interrupt for one abort arrive before the next transaction starts. */
#define GAP_TURNS    200
#define MAX_FAILURES 10000

#define LINE 64
#define PAGE 4096
/* Lines a page apart share a set of the first-level cache, which has fewer ways than this. */
#define OVERFLOWING_LINES 32

#define EXPLICIT(code) (_XABORT_EXPLICIT | (code) << 24)

struct outcome {
	const char *name;
	unsigned int (*run)(void);
	unsigned int per_round;
	unsigned int status;
};

static _Alignas(LINE) volatile unsigned long committed[LINE / sizeof(long)];
static _Alignas(LINE) volatile unsigned long contended[LINE / sizeof(long)];
static _Alignas(PAGE) volatile char pages[OVERFLOWING_LINES][PAGE];
static atomic_bool disturbing = true;
static unsigned long others;

/* The inner transaction's commit must not end the outer one. */
static TRANSACTION unsigned int tx_commit(void)
{
	unsigned int status = _xbegin();

	if (status == _XBEGIN_STARTED) {
		if (_xbegin() == _XBEGIN_STARTED)
			_xend();
		committed[0] += _xtest();
		_xend();
	}
	return status;
}

static TRANSACTION unsigned int tx_code_11(void)
{
	unsigned int status = _xbegin();

	if (status == _XBEGIN_STARTED) {
		committed[0]++;
		spin(SHORT_TURNS);
		asm volatile("at_code_11: xabort $0x11");
	}
	return status;
}

static TRANSACTION unsigned int tx_code_22(void)
{
	unsigned int status = _xbegin();

	if (status == _XBEGIN_STARTED) {
		__atomic_fetch_add(committed, 1, __ATOMIC_SEQ_CST);
		spin(LONG_TURNS);
		asm volatile("at_code_22: xabort $0x22");
	}
	return status;
}

static TRANSACTION unsigned int tx_capacity(void)
{
	unsigned int status = _xbegin();

	if (status == _XBEGIN_STARTED) {
		for (int i = 0; i < OVERFLOWING_LINES; i++)
			pages[i][0] = 1;
		_xend();
	}
	return status;
}

static TRANSACTION unsigned int tx_conflict(void)
{
	unsigned int status = _xbegin();

	/* Only an abort ends this. */
	while (_xtest())
		(void)contended[0];
	return status;
}

static TRANSACTION unsigned int tx_syscall(void)
{
	unsigned int status = _xbegin();

	if (status == _XBEGIN_STARTED)
		asm volatile("at_syscall: syscall" : : "a"(SYS_exit_group), "D"(EXIT_FAILURE));
	return status;
}

static const struct outcome solo_outcomes[] = {
	{ "commit", tx_commit, 6, _XBEGIN_STARTED },
	{ "code_11", tx_code_11, 1, EXPLICIT(0x11) },
	{ "code_22", tx_code_22, 2, EXPLICIT(0x22) },
	{ "capacity", tx_capacity, 3, _XABORT_CAPACITY },
	{ "syscall", tx_syscall, 5, 0 },
};

static const struct outcome conflict = { "conflict", tx_conflict, 4,
					 _XABORT_CONFLICT | _XABORT_RETRY };

static void produce(const struct outcome *outcome, unsigned long rounds)
{
	unsigned long done = 0, failures = 0;

	while (done < rounds * outcome->per_round) {
		unsigned long before = committed[0];
		unsigned int status = outcome->run();

		if (committed[0] != before + (status == _XBEGIN_STARTED) || pages[0][0])
			errx(1, "%s: status %#x left memory wrong", outcome->name, status);
		if (status == outcome->status) {
			done++;
			failures = 0;
		} else if (++failures < MAX_FAILURES) {
			others++;
		} else {
			errx(1, "%s: keeps ending with status %#x", outcome->name, status);
		}
		spin(GAP_TURNS);
	}
	printf("%s %lu\n", outcome->name, done);
}

static void *disturb(void *unused)
{
	while (disturbing)
		contended[0]++;
	return unused;
}

/* Keeps this thread on its CPU, and the disturber on any other. */
static void produce_conflicts(unsigned long rounds)
{
	cpu_set_t here, elsewhere;
	pthread_t disturber;

	if (sched_getaffinity(0, sizeof(elsewhere), &elsewhere))
		err(1, "sched_getaffinity");
	if (CPU_COUNT(&elsewhere) == 1) {
		produce(&conflict, 0);
		return;
	}
	CPU_ZERO(&here);
	CPU_SET(sched_getcpu(), &here);
	CPU_XOR(&elsewhere, &elsewhere, &here);

	disturber = start_thread(disturb, NULL);
	if (pthread_setaffinity_np(disturber, sizeof(elsewhere), &elsewhere) ||
	    sched_setaffinity(0, sizeof(here), &here))
		errx(1, "can't keep the threads on different CPUs");
	produce(&conflict, rounds);
	disturbing = false;
	pthread_join(disturber, NULL);
}

static bool has_rtm(void)
{
	unsigned int eax, ebx, ecx, edx;

	return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && (ebx & bit_RTM);
}

int main(int argc, char **argv)
{
	unsigned long rounds = only_count(argc, argv, "ROUNDS");

	if (!has_rtm())
		errx(1, "this CPU has no RTM");
	/* A page fault inside a transaction is never served. */
	if (mlockall(MCL_CURRENT))
		err(1, "mlockall");

	for (size_t i = 0; i < sizeof(solo_outcomes) / sizeof(*solo_outcomes); i++)
		produce(&solo_outcomes[i], rounds);
	produce_conflicts(rounds);
	printf("other %lu\n", others);
	return 0;
}
