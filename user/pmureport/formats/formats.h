/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_FORMATS_H
#define PMUREPORT_FORMATS_H

#include "pmureport/profile.h"
#include "pmureport/table.h"

/* A failed write shows in the stream's error flag. */
void write_text(const struct profiles *profiles, FILE *out);
void write_json(const struct profiles *profiles, FILE *out);
void write_html(const struct profiles *profiles, FILE *out);
void write_folded(const struct profiles *profiles, FILE *out);
void write_pprof(const struct profiles *profiles, FILE *out);

/* What write_json() writes, for the page to build on. Its "events" follow profiles->all. */
struct json_object *report_as_json(const struct profiles *profiles);

/* Folded stacks have no escapes, so a name's own semicolons become colons. The caller frees it. */
static inline char *folded_name(const char *name)
{
	return g_strdelimit(g_strdup(name), ";", ':');
}

/* A call tree under a table's row. total is the weight that is 100%. */
void write_text_graph(const struct call_graph *graph, const struct settings *settings,
		      uint64_t total, FILE *out);

#endif
