/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_EVENT_H
#define SYNTAX_EVENT_H

#include "syntax/word.h"
#include "uapi/pmusamp.h"

#define EVENT_NAME_MAX 256

/* Bits of a raw config. */
#define CONFIG_EVENT	0xffULL
#define CONFIG_UMASK	0xff00ULL
#define CONFIG_EDGE	(1ULL << 18)
#define CONFIG_INV	(1ULL << 23)
#define CONFIG_CMASK	0xff000000ULL
#define CONFIG_IN_TX	(1ULL << 32)
#define CONFIG_IN_TX_CP (1ULL << 33)

#define BOTH_LEVELS	     (PMUSAMP_LEVEL_USER | PMUSAMP_LEVEL_KERNEL)
#define CONTEXT_BIT(context) (1U << PMUSAMP_CONTEXT_##context)
#define MAX_PRECISE	     3

struct event {
	char name[EVENT_NAME_MAX]; /* as typed, unless it has a name= term */
	uint32_t type;
	uint64_t config;
	uint64_t period; /* at most one of period and frequency is set */
	uint64_t frequency;
	uint32_t levels;
	uint32_t contexts; /* 0 if it names none */
	uint8_t precise;
	bool precise_if_possible;
	bool needs_tsx;
};

struct event_list {
	struct event events[PMUSAMP_MAX_EVENTS];
	size_t count;
};

/* Adds the events of one -e to the list. */
int parse_events(const char *text, struct event_list *list, struct error *error);

/* Refuses levels and contexts that no sample can match. Parsing has done so already. */
int event_check_filters(const struct event *event, struct error *error);

static inline bool event_is_clock(const struct event *event)
{
	return event->type == PERF_TYPE_SOFTWARE;
}

#endif
