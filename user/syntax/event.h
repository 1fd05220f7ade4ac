/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_EVENT_H
#define SYNTAX_EVENT_H

#include "events/encoding.h"
#include "syntax/word.h"

#define EVENT_NAME_MAX 256

#define BOTH_LEVELS	     (PMUSAMP_LEVEL_USER | PMUSAMP_LEVEL_KERNEL)
#define CONTEXT_BIT(context) (1U << PMUSAMP_CONTEXT_##context)
#define MAX_PRECISE	     3

struct event {
	char name[EVENT_NAME_MAX]; /* as typed, unless it has a name= term */
	uint32_t type;
	uint64_t config;
	uint64_t efficiency_config; /* 0 unless it differs on a hybrid CPU's efficiency cores */
	uint32_t cores;		    /* PMUSAMP_CORE_*: the one type that counts it, or 0 for all */
	uint8_t group;		    /* 0, or a number that the events in one pair of braces share */
	uint64_t period;	    /* at most one of period and frequency is set */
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

/* The same for --pfm-events, which takes libpfm4's syntax. */
int parse_pfm_events(const char *text, struct event_list *list, struct error *error);

/* Which of CONFIG_IN_TX and CONFIG_IN_TX_CP it has. On AMD those bits are part of the code. */
uint64_t event_tsx_bits(const struct event *event);

/* Refuses levels and contexts that no sample can match. Parsing has done so already. */
int event_check_filters(const struct event *event, struct error *error);

static inline bool event_is_clock(const struct event *event)
{
	return event->type == PERF_TYPE_SOFTWARE;
}

#endif
