// SPDX-License-Identifier: GPL-2.0
#include "pmurec/schedule.h"

#include <string.h>
#include <sys/param.h>

#include "syntax/number.h"

#define NEVER UINT64_MAX

static int parse_time(struct word word, const char *what, uint64_t min_ns, uint64_t *ns,
		      struct error *error)
{
	if (parse_number(word, what, min_ns / NS_PER_MS, INT32_MAX, ns, error))
		return -1;
	*ns *= NS_PER_MS;
	return 0;
}

int schedule_parse(struct schedule *schedule, const char *text, struct error *error)
{
	uint64_t start, end = 0;

	if (!strcmp(text, "-1"))
		return fail(error, "-D -1 is not supported, as it waits for perf's --control.");

	schedule->count = 0;
	for (struct word rest = word_of(text); rest.text; schedule->count++) {
		struct word range = word_split(&rest, ',');

		if (schedule->count == SCHEDULE_MAX_RANGES)
			return fail(error, "-D takes at most %d ranges.", SCHEDULE_MAX_RANGES);
		if (end == NEVER)
			return fail(error, "-D takes a delay, or ranges as in 10-20,30-40.");
		if (parse_time(word_split(&range, '-'), "-D", end, &start, error))
			return -1;
		end = NEVER;
		if (range.text &&
		    parse_time(range, "the end of a range in -D", start + NS_PER_MS, &end, error))
			return -1;
		schedule->ranges[schedule->count].start_ns = start;
		schedule->ranges[schedule->count].end_ns = end;
	}
	return 0;
}

bool schedule_is_on(const struct schedule *schedule, uint64_t elapsed_ns, int *timeout)
{
	*timeout = -1;
	for (size_t i = 0; i < schedule->count; i++) {
		bool begun = elapsed_ns >= schedule->ranges[i].start_ns;
		uint64_t change = begun ? schedule->ranges[i].end_ns : schedule->ranges[i].start_ns;

		if (elapsed_ns >= change)
			continue;
		if (change != NEVER)
			*timeout = howmany(change - elapsed_ns, NS_PER_MS);
		return begun;
	}
	return !schedule->count;
}

uint64_t schedule_sampled_ns(const struct schedule *schedule, uint64_t elapsed_ns)
{
	uint64_t sampled = schedule->count ? 0 : elapsed_ns;

	for (size_t i = 0; i < schedule->count; i++)
		sampled += MIN(schedule->ranges[i].end_ns, elapsed_ns) -
			   MIN(schedule->ranges[i].start_ns, elapsed_ns);
	return sampled;
}
