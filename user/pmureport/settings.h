/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_SETTINGS_H
#define PMUREPORT_SETTINGS_H

#include "pmureport/filter.h"
#include "pmureport/keys.h"
#include "pmureport/script_fields.h"

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_HTML,
	FORMAT_FOLDED,
	FORMAT_PPROF,
	FORMAT_SCRIPT
};

enum graph_style {
	GRAPH_NONE,
	GRAPH_TREE,
	GRAPH_FRACTAL,
	GRAPH_FLAT,
	GRAPH_FOLDED
};

enum choice {
	UNCHOSEN,
	YES,
	NO
};

enum {
	TABLE_HOT = 1 << 0,
	TABLE_BRANCHES = 1 << 1,
	TABLE_REGS = 1 << 2,
	TABLE_ABORTS = 1 << 3
};

/* The command line. All zeros is the state before parsing. */
struct settings {
	bool wants_help;
	bool quiet;
	const char *input;
	const char *output;
	enum format format;
	struct search_paths paths;
	struct filter filter;

	unsigned int tables;
	bool overview; /* no table was asked for: show whichever the recording can fill */
	bool brief;    /* and fit them on a screen or two */
	struct key_list keys;
	uint64_t registers;
	bool show_samples;
	double percent_limit;
	uint64_t top; /* rows in a table */

	enum choice children;
	enum graph_style graph;
	enum choice callers_first;
	double graph_threshold; /* percent */

	struct script_settings script;
};

extern const char settings_usage[];

int settings_parse(struct settings *settings, int argc, char *const *argv, struct error *error);

#endif
