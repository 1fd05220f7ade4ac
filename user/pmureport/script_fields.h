/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREPORT_SCRIPT_FIELDS_H
#define PMUREPORT_SCRIPT_FIELDS_H

#include "perfdata/read/description.h"
#include "util/message.h"

enum {
	FIELD_COMM = 1 << 0,
	FIELD_PID = 1 << 1,
	FIELD_TID = 1 << 2,
	FIELD_CPU = 1 << 3,
	FIELD_TIME = 1 << 4,
	FIELD_PERIOD = 1 << 5,
	FIELD_EVENT = 1 << 6,
	FIELD_CONTEXT = 1 << 7,
	FIELD_ADDR = 1 << 8,
	FIELD_WEIGHT = 1 << 9,
	FIELD_TRANSACTION = 1 << 10,
	FIELD_IP = 1 << 11,
	FIELD_SYM = 1 << 12,
	FIELD_SYMOFF = 1 << 13,
	FIELD_DSO = 1 << 14,
	FIELD_SRCLINE = 1 << 15,
	FIELD_IREGS = 1 << 16,
	FIELD_UREGS = 1 << 17,
	FIELD_BRSTACK = 1 << 18,
	FIELD_BRSTACKSYM = 1 << 19,
};

struct script_settings {
	uint32_t chosen; /* in place of the default */
	uint32_t added;
	uint32_t removed;
	bool nanoseconds;
	bool hide_stacks;
	bool show_mappings;
	bool show_tasks;
};

int script_parse_fields(struct script_settings *settings, const char *text, struct error *error);

/* The fields to print for an event. */
uint32_t script_fields_of(const struct script_settings *settings,
			  const struct recorded_event *event);

/* Refuses a field that the user named and no event has. */
int script_check_fields(const struct script_settings *settings,
			const struct description *description, struct error *error);

#endif
