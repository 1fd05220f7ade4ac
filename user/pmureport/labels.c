// SPDX-License-Identifier: GPL-2.0
/* The words that every view uses for the same thing. */
#include "pmureport/labels.h"

#include <inttypes.h>

#include "symbols/resolver.h"
#include "uapi/pmusamp.h"

const struct keyword context_names[] = { { "task", PMUSAMP_CONTEXT_TASK, NULL },
					 { "softirq", PMUSAMP_CONTEXT_SOFTIRQ, NULL },
					 { "hardirq", PMUSAMP_CONTEXT_HARDIRQ, NULL },
					 { "unknown", PMUSAMP_CONTEXT_UNKNOWN, NULL },
					 {} };

void label_function(GString *label, const struct place *place)
{
	g_string_append(label, place->dso->in_kernel ? "[k] " : "[.] ");
	g_string_append(label, place->function->name);
}

void label_place(GString *label, const struct place *place)
{
	g_string_append(label, place->function->name);
	if (place != place->function)
		g_string_append_printf(label, "+%#" PRIx64,
				       place->offset - place->function->offset);
}

void label_transaction(GString *label, uint64_t transaction)
{
	static const char *const flags[] = { "elision",	       "tx",	       "sync",
					     "async",	       "retry",	       "conflict",
					     "capacity-write", "capacity-read" };
	uint64_t code = transaction >> PERF_TXN_ABORT_SHIFT;
	const char *separator = "";

	for (size_t bit = 0; bit < ARRAY_SIZE(flags); bit++) {
		if (transaction >> bit & 1) {
			g_string_append_printf(label, "%s%s", separator, flags[bit]);
			separator = ",";
		}
	}
	if (code)
		g_string_append_printf(label, "%scode=%#" PRIx64, separator, code);
	else if (!*separator)
		g_string_append_c(label, '-');
}
