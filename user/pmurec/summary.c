// SPDX-License-Identifier: GPL-2.0
/* The counts, for people and, with -v, for scripts. */
#include "pmurec/summary.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "client/refusal.h"

#define ERASE_LINE "\r\033[K"
#define SPLIT_MAX  160

static const char *const context_names[] = { "task", "softirq", "hardirq", "unknown" };

static double seconds_of(const struct recording *recording)
{
	return (double)(recording_sampled_ns(recording) ?: 1) / NSEC_PER_SEC;
}

static struct pmusamp_tally sum_events(const struct recording *recording)
{
	struct pmusamp_tally sum = {};

	for (size_t i = 0; i < recording->request.list.count; i++)
		tally_add(&sum, &recording->stream.total.tallies[i]);
	return sum;
}

/* Why the events have no samples in a context whatever the machine does, or NULL. */
static const char *why_absent(const struct event *events, size_t count, size_t context)
{
	const char *reason = NULL;

	for (size_t i = 0; i < count; i++) {
		if (context == PMUSAMP_CONTEXT_HARDIRQ && event_is_clock(&events[i]))
			reason = "not measurable";
		else if (events[i].contexts && !(events[i].contexts & 1U << context))
			reason = "filtered";
		else
			return NULL;
	}
	return reason;
}

/* "task 70.0%, softirq 30.0%, hardirq not measurable" */
static void format_split(char *split, const struct pmusamp_tally *tally, const struct event *events,
			 size_t count)
{
	uint64_t written = tally_written(tally);

	for (size_t i = 0; i < PMUSAMP_CONTEXT_COUNT; i++) {
		const char *absent = tally->written[i] ? NULL : why_absent(events, count, i);

		if (i == PMUSAMP_CONTEXT_UNKNOWN && !tally->written[i])
			break;
		split += sprintf(split, "%s%s ", i ? ", " : "", context_names[i]);
		if (absent)
			split += sprintf(split, "%s", absent);
		else
			split += sprintf(split, "%.1f%%",
					 100.0 * tally->written[i] / (written ?: 1));
	}
}

void summary_show_live(const struct recording *recording)
{
	const struct event_list *list = &recording->request.list;
	struct pmusamp_tally sum = sum_events(recording);
	uint64_t written = tally_written(&sum);
	char split[SPLIT_MAX], line[2 * SPLIT_MAX];
	struct winsize window = {};

	format_split(split, &sum, list->events, list->count);
	snprintf(line, sizeof(line), "%" PRIu64 " samples, %.0f/s, %llu lost; %s", written,
		 written / seconds_of(recording), sum.lost, split);

	/* A line that wrapped could not be rewritten. */
	ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
	fprintf(stderr, ERASE_LINE "%.*s", window.ws_col ? window.ws_col - 1 : (int)sizeof(line),
		line);
}

void summary_hide_live(void)
{
	fputs(ERASE_LINE, stderr);
}

static void print_counts(const struct recording *recording, const struct counts *counts,
			 const char *cpu)
{
	const struct event_list *list = &recording->request.list;
	const struct pmusamp_health *health = &counts->health;

	for (size_t i = 0; i < list->count; i++) {
		const struct pmusamp_tally *tally = &counts->tallies[i];

		notice("tally event=%zu cpu=%s overflows=%llu written=%" PRIu64
		       " filtered=%llu lost=%llu task=%llu softirq=%llu hardirq=%llu unknown=%llu name=%s",
		       i + 1, cpu, tally->overflows, tally_written(tally), tally->filtered,
		       tally->lost, tally->written[PMUSAMP_CONTEXT_TASK],
		       tally->written[PMUSAMP_CONTEXT_SOFTIRQ],
		       tally->written[PMUSAMP_CONTEXT_HARDIRQ],
		       tally->written[PMUSAMP_CONTEXT_UNKNOWN], list->events[i].name);
	}
	notice("health cpu=%s sideband_lost=%llu throttles=%llu throttled_ns=%llu precise_pauses=%llu silent_overflows=%llu",
	       cpu, health->sideband_lost, health->throttles, health->throttled_ns,
	       health->precise_pauses, health->silent_overflows);
}

static void print_details(const struct recording *recording)
{
	const struct machine *machine = &recording->client.machine;
	size_t count;
	const struct counts *cpus = stream_cpus(&recording->stream, &count);
	char cpu[16];

	notice("machine features=0x%x general_counters=%u fixed_counters=%u branch_depth=%u pmu=%s",
	       machine->features, machine->general_counters, machine->fixed_counters,
	       machine->branch_depth, machine->pmu_name[0] ? machine->pmu_name : "none");
	for (size_t i = 0; i < count; i++) {
		snprintf(cpu, sizeof(cpu), "%u", cpus[i].cpu);
		print_counts(recording, &cpus[i], cpu);
	}
	print_counts(recording, &recording->stream.total, "all");
}

static void print_troubles(const struct pmusamp_tally *sum, const struct pmusamp_health *health)
{
	if (sum->lost)
		notice("%llu samples were lost to a full ring; raise -m, lower the rate, or write to a faster disk.",
		       sum->lost);
	if (health->throttles)
		notice("throttled %llu times, for %.3f s over all CPUs, to keep sampling under %d%% of a CPU; lower the rate.",
		       health->throttles, (double)health->throttled_ns / NSEC_PER_SEC,
		       PMUSAMP_MAX_CPU_PERCENT);
	if (health->sideband_lost)
		notice("%llu side-band records (names, mappings) were lost. Tasks still running were described from /proc; others may not resolve.",
		       health->sideband_lost);
	if (health->precise_pauses)
		notice("precise events paused %llu times, while a KVM guest could run.",
		       health->precise_pauses);
	if (health->silent_overflows)
		notice("%llu overflows raised no interrupt, so they gave no sample. If the PMU is a hypervisor's, use -e cpu-clock.",
		       health->silent_overflows);
}

/* The hardware then records calls and returns too, which crowd out the indirect branches. */
static bool is_thinned_by_thunks(const struct recording *recording)
{
	const struct request *request = &recording->request;
	uint64_t branches = request->branches;

	if (!(recording->client.machine.features & PMUSAMP_F_THUNKS) ||
	    !(branches & (PERF_SAMPLE_BRANCH_IND_CALL | PERF_SAMPLE_BRANCH_IND_JUMP)) ||
	    branches & PERF_SAMPLE_BRANCH_ANY)
		return false;
	if (branches & (PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_KERNEL))
		return branches & PERF_SAMPLE_BRANCH_KERNEL;
	return request_samples_kernel(request);
}

void summary_print(const struct recording *recording)
{
	const struct event_list *list = &recording->request.list;
	const struct counts *total = &recording->stream.total;
	struct pmusamp_tally sum = sum_events(recording);
	double seconds = seconds_of(recording);
	char split[SPLIT_MAX];

	if (recording->options->verbose)
		print_details(recording);

	print_line("[ pmurec: Captured and wrote %.3f MB %s (%" PRIu64 " samples) ]",
		   recording->writer.size / (1024.0 * 1024.0), recording->output.path,
		   tally_written(&sum));
	print_line("[ pmurec: %llu overflows = %" PRIu64
		   " written + %llu filtered + %llu lost, in %.3f s ]",
		   sum.overflows, tally_written(&sum), sum.filtered, sum.lost, seconds);
	for (size_t i = 0; i < list->count; i++) {
		format_split(split, &total->tallies[i], &list->events[i], 1);
		print_line("[ pmurec: %s: %.0f samples/s kept; %s ]", list->events[i].name,
			   tally_written(&total->tallies[i]) / seconds, split);
	}
	if (is_thinned_by_thunks(recording))
		print_line(
			"[ pmurec: this kernel uses retpolines: its indirect branches were found among its calls and returns, so each stack holds fewer of them ]");
	if (recording->reached_max_size)
		notice("the recording ended because it reached --max-size.");
	print_troubles(&sum, &total->health);
}

int summary_check_interrupts(const struct recording *recording, struct error *error)
{
	const struct event_list *list = &recording->request.list;
	const struct counts *total = &recording->stream.total;

	if (!total->health.silent_overflows)
		return 0;
	for (size_t i = 0; i < list->count; i++) {
		const struct pmusamp_tally *tally = &total->tallies[i];

		if (!event_is_clock(&list->events[i]) &&
		    (tally_written(tally) || tally->overflows > total->health.silent_overflows))
			return 0;
	}
	return fail(error, SILENT_COUNTERS);
}
