/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_VIEWS_H
#define PMUREPORT_VIEWS_H

#include "pmureport/profile.h"
#include "pmureport/table.h"

/* The tables that the settings ask for and the profile can fill. */
GPtrArray *views_of(const struct profiles *profiles, const struct profile *profile);

/* Refuses a view that no event has the fields for. */
int views_check(const struct settings *settings, const struct description *description,
		struct error *error);

/*
 * How many of the sorted bins get rows, given the settings' limits. Sets the number that the
 * table says it left out.
 */
size_t bins_to_show(const struct settings *settings, const GPtrArray *bins, uint64_t total,
		    bool is_secondary, struct table *table);

/* An LBR call stack is stored as branches, but is no sample of them. */
static inline bool has_branches(const struct perf_event_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	       !(attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK);
}

struct table *hot_table(const struct profiles *profiles, const struct profile *profile);

void branches_count(struct histogram *branches, const struct hit *hit);
struct table *branches_table(const struct settings *settings, const struct profile *profile);

void registers_count(struct histogram *registers, const struct hit *hit, uint64_t wanted);
struct table *registers_table(const struct settings *settings, const struct profile *profile);

void aborts_count(struct histogram *aborts, const struct hit *hit);
struct table *aborts_table(const struct settings *settings, const struct profile *profile);

#endif
