/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_OPTIONS_H
#define PMUREC_OPTIONS_H

#include <sys/types.h>

#include "client/selection.h"
#include "pmurec/schedule.h"

enum call_graph {
	CALL_GRAPH_FP,
	CALL_GRAPH_DWARF,
	CALL_GRAPH_LBR
};

/* The command line, as it was typed. plan_make() gives it a meaning. */
struct options {
	char *const *argv;
	char *const *command; /* NULL if there is none */
	const char *output;   /* NULL for the default */

	struct request request;
	struct selection selection;
	uint64_t period;
	uint64_t frequency; /* FREQUENCY_MAX for -F max */
	int socket_buffer;
	enum call_graph call_graph;
	uint64_t call_graph_size; /* frames for fp, bytes for dwarf */
	struct schedule schedule;
	uint64_t compression; /* zstd's level, or 0 */
	uint64_t max_size;    /* 0 for no limit */

	const char *user; /* NULL without -u */
	uid_t uid;
	struct word cgroups[PMUSAMP_MAX_EVENTS]; /* for each event; empty for none */
	size_t cgroup_names;

	bool no_build_ids;
	bool no_cache;
	bool strict_frequency;
	bool dry_run;
	bool check;
	bool list; /* the command is then the words to search for */
	bool quiet;
	bool verbose;
	bool answered; /* the user asked a question, such as --help: there is nothing to record */
};

#define FREQUENCY_MAX UINT64_MAX

/* The options must be all zeros. */
int options_parse(struct options *options, int argc, char *const *argv, struct error *error);

#endif
