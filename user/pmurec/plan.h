/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_PLAN_H
#define PMUREC_PLAN_H

#include "pmurec/options.h"

/* Makes the request that the options mean, or refuses those that no machine could meet. */
int plan_make(const struct options *options, struct request *request, struct error *error);

/* Settles what was left to the machine, and refuses what it lacks. */
int plan_fit(const struct options *options, const struct machine *machine, struct request *request,
	     struct error *error);

/* Makes a :P event imprecise, unless its samples need precision. Returns whether it did. */
bool plan_drop_optional_precision(const struct request *request, struct event *event);

/* Whether the command is what is sampled, rather than what sets the duration. */
bool plan_targets_command(const struct options *options);

void plan_print(const struct request *request);

#endif
