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

static inline bool format_has_tables(enum format format)
{
	return format == FORMAT_TEXT || format == FORMAT_JSON || format == FORMAT_HTML;
}

/* Whether it shows stacks even without -g. */
static inline bool format_has_stacks(enum format format)
{
	return format == FORMAT_HTML || format == FORMAT_FOLDED || format == FORMAT_PPROF;
}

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
	bool format_chosen;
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

static inline bool settings_want_stacks(const struct settings *settings)
{
	return settings->graph || settings->children == YES || format_has_stacks(settings->format);
}

extern const char settings_usage[];

int settings_parse(struct settings *settings, int argc, char *const *argv, struct error *error);

#endif
