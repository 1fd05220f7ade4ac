/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_SCRIPT_H
#define PMUREPORT_SCRIPT_H

#include "pmureport/hit.h"
#include "pmureport/printer.h"
#include "pmureport/script_fields.h"
#include "symbols/stack.h"

struct script {
	const struct script_settings *settings;
	const struct description *description;
	struct stack *stack;
	struct printer *out;

	/* Worked out again when the event changes. */
	const struct recorded_event *event;
	uint32_t fields;
	size_t events_measured;
	size_t name_width;
};

void script_print_sample(struct script *script, const struct hit *hit);
void script_print_change(const struct script *script, const struct change *change);

#endif
