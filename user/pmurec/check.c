// SPDX-License-Identifier: GPL-2.0
/* The report of --check. It names no user, host or address, so that it can be posted as it is. */
#include "pmurec/check.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "events/catalog.h"
#include "events/cpu.h"
#include "pmurec/check_proofs.h"
#include "util/version.h"

#define NAME_WIDTH 21

static const char *const verdict_names[VERDICT_COUNT] = {
	[VERDICT_OK] = "ok",
	[VERDICT_MISSING] = "missing",
	[VERDICT_FAILED] = "FAILED",
	[VERDICT_SKIPPED] = "skipped",
};

struct check {
	struct prover prover;
	unsigned int verdicts[VERDICT_COUNT];
};

static void print_system(void)
{
	char id[ESCAPED_SIZE(sizeof(cpu_identity()->id))];
	const char *advice = catalog_advice();
	size_t in_table, in_libpfm;
	struct utsname system;

	uname(&system);
	escape_text(id, cpu_identity()->id);
	catalog_events(SOURCE_TABLE, &in_table);
	catalog_events(SOURCE_LIBPFM, &in_libpfm);

	printf("pmusamp  %s\n", version);
	printf("kernel   %s\n", system.release);
	printf("cpu      %s%s\n", id, cpu_is_virtual() ? ", under a hypervisor" : "");
	printf("names    %zu from perf's table, %zu from libpfm4\n", in_table, in_libpfm);
	if (advice)
		printf("         %s.\n", advice);
}

static void print_pmu(const struct machine *machine)
{
	if (machine->features & PMUSAMP_F_COUNTERS)
		printf("pmu      %s: %u general and %u fixed counters, %u branch records",
		       machine->pmu_name, machine->general_counters, machine->fixed_counters,
		       machine->branch_depth);
	else
		printf("pmu      none: %s", machine->pmu_missing);
	printf(" (features %#x)\n", machine->features);
}

static const char *giver_of(unsigned int ability)
{
	const struct proof *proof = proofs;

	while (!(proof->gives & ability))
		proof++;
	return proof->name;
}

static void run_proofs(struct check *check)
{
	struct prover *prover = &check->prover;

	prover->proven = 0;
	for (const struct proof *proof = proofs; proof->name; proof++) {
		unsigned int lacking = proof->needs & ~prover->proven;
		enum verdict verdict = VERDICT_SKIPPED;
		struct error finding;

		prover->branch_filter = proof->branch_filter;
		if (lacking)
			error_set(&finding, "needs %s", giver_of(lacking));
		else
			verdict = proof->run(prover, &finding);
		if (verdict == VERDICT_OK)
			prover->proven |= proof->gives;

		check->verdicts[verdict]++;
		printf("%-8s %-*s %s\n", verdict_names[verdict], NAME_WIDTH, proof->name,
		       finding.text);
		/* If a proof brings the machine down, the report shows how far it came. */
		fflush(stdout);
	}
}

static bool move_to(int cpu)
{
	size_t size = CPU_ALLOC_SIZE(PMUSAMP_MAX_CPUS);
	cpu_set_t *set = CPU_ALLOC(PMUSAMP_MAX_CPUS);
	bool moved;

	if (!set)
		return false;
	CPU_ZERO_S(size, set);
	CPU_SET_S(cpu, size, set);
	moved = !sched_setaffinity(0, size, set);
	CPU_FREE(set);
	return moved;
}

static void check_core_type(struct check *check, uint32_t core)
{
	for (int cpu = 0; cpu < PMUSAMP_MAX_CPUS; cpu++) {
		if (move_to(cpu) && cpu_current_core() == core) {
			printf("\nOn CPU %d, one of the %s cores:\n", cpu, core_name(core));
			run_proofs(check);
			return;
		}
	}
	printf("\nNone of the %s cores is available.\n", core_name(core));
}

static void print_totals(const unsigned int *verdicts)
{
	printf("\n%u ok, %u missing, %u failed, %u skipped.\n", verdicts[VERDICT_OK],
	       verdicts[VERDICT_MISSING], verdicts[VERDICT_FAILED], verdicts[VERDICT_SKIPPED]);
	if (verdicts[VERDICT_FAILED])
		puts("Don't rely on what failed. Unless it names a remedy, please report it with all of this.");
}

int check_machine(void)
{
	struct check check = {};
	struct client client;
	struct error error;
	int result;

	silence_notices();
	print_system();
	result = client_open(&client, &error);
	client_close(&client);
	if (result) {
		fflush(stdout);
		error_print(&error);
		return EXIT_REFUSED;
	}
	print_pmu(&client.machine);

	/* A trial's samples then come from one counter, and fit in one ring. */
	move_to(sched_getcpu());
	if (client.machine.features & PMUSAMP_F_HYBRID) {
		check_core_type(&check, PMUSAMP_CORE_PERFORMANCE);
		check_core_type(&check, PMUSAMP_CORE_EFFICIENCY);
	} else {
		putchar('\n');
		run_proofs(&check);
	}
	bench_close(&check.prover.bench);

	print_totals(check.verdicts);
	return check.verdicts[VERDICT_FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}
