/* SPDX-License-Identifier: GPL-2.0 */
/* The options that pmurec and pmustat share: which events, of which tasks, on which CPUs. */
#ifndef CLIENT_SELECTION_H
#define CLIENT_SELECTION_H

#include <getopt.h>

#include "client/request.h"

enum {
	OPT_ALL_KERNEL = 256,
	OPT_ALL_USER,
	OPT_PFM_EVENTS,
	FIRST_OWN_OPTION,
};

#define SELECTION_SHORT_OPTIONS "aC:e:ip:t:"

/* clang-format off */
#define SELECTION_LONG_OPTIONS                                     \
	{ "all-cpus", no_argument, NULL, 'a' },                    \
	{ "all-kernel", no_argument, NULL, OPT_ALL_KERNEL },       \
	{ "all-user", no_argument, NULL, OPT_ALL_USER },           \
	{ "cpu", required_argument, NULL, 'C' },                   \
	{ "event", required_argument, NULL, 'e' },                 \
	{ "no-inherit", no_argument, NULL, 'i' },                  \
	{ "pfm-events", required_argument, NULL, OPT_PFM_EVENTS }, \
	{ "pid", required_argument, NULL, 'p' },                   \
	{ "tid", required_argument, NULL, 't' }
/* clang-format on */

/* What those options say beside the lists, which go into a request. It starts as all zeros. */
struct selection {
	uint32_t levels; /* from --all-user or --all-kernel */
	bool all_cpus;
	bool no_inherit;
};

/* Passes over an option that is not one of these. */
int selection_take(struct selection *selection, struct request *request, int option,
		   const char *value, struct error *error);

/* Whether they name tasks or CPUs. A command then only sets the duration. */
bool selection_names_targets(const struct selection *selection, const struct request *request);

/* Says so if -a has no effect. */
void selection_notice_overrides(const struct selection *selection, const struct request *request);

#endif
