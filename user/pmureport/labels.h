/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_LABELS_H
#define PMUREPORT_LABELS_H

#include "symbols/dso.h"
#include "syntax/word.h"

/* In the order of enum pmusamp_context. */
extern const struct keyword context_names[];

static inline const char *context_name(unsigned int context)
{
	return context_names[context].name;
}

/* "[k] name" for the kernel's, and "[.] name" for the others. */
void label_function(GString *label, const struct place *place);

/* "name+0x1c", or "[dso]+0x101c" without a name. */
void label_place(GString *label, const struct place *place);

/* The flags and the code, as in "tx,sync,code=0x11"; "-" for no abort. */
void label_transaction(GString *label, uint64_t transaction);

#endif
