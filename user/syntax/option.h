/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_OPTION_H
#define SYNTAX_OPTION_H

#include <getopt.h>

#include "syntax/word.h"

struct option_set {
	const char *short_options; /* getopt's, with ':' before the first letter */
	const struct option *long_options;
	const char *hint; /* where to find help */

	/* What only perf has is refused by name. Either may be NULL. */
	const struct keyword *perf_short_options; /* the value is the letter */
	const char *perf_long_options;		  /* separated by spaces */
};

/* Returns the next option, with its value in optarg; 0 after the last; or -1 for a bad one. */
int option_next(const struct option_set *set, int argc, char *const *argv, struct error *error);

#endif
