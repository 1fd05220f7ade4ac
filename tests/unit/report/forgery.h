/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings with known answers, made in memory in the pipe format, and reports of them. */
#ifndef FORGERY_H
#define FORGERY_H

#include "unit.h"

#include "perfdata/read/sample.h"
#include "util/message.h"

#define KERNEL_TEXT 0xffffffff81000000
#define PROCESS	    100

struct forged_sample {
	uint64_t time;
	uint64_t period; /* 1 if left out */
	uint32_t pid;	 /* PROCESS if left out */
	bool is_idle;	 /* pid 0 instead */
	uint32_t cpu;
	enum pmusamp_context context;
	uint64_t stack[8]; /* the IP, then its callers */
	struct branch branches[4];
	uint64_t weight;
	uint64_t transaction;
	uint64_t di;
};

/* The one being made, and what the last report of it wrote and failed with. */
extern struct buffer forgery;
extern char *output;
extern struct error refusal;

/* Starts anew, with one event that has every field above and a process named "app". */
void forge_begin(bool with_contexts);

void forge_record(uint32_t type, uint16_t misc, const void *body, size_t size);
void forge_symbol(const char *name, uint64_t start, uint64_t size);
void forge_mapping(struct mapping mapping);
void forge_round(void);
void forge_sample_of(const struct forged_sample *sample);

#define forge_sample(...) forge_sample_of(&(struct forged_sample){ __VA_ARGS__ })

/* Runs pmureport on the first bytes. Returns 0 or -1, and sets output or refusal. */
int report_on_part(size_t size, const char *arguments);

/* The whole report, which must succeed, with runs of spaces squeezed to one. */
const char *report(const char *arguments);

/* The error of a report, which must fail. */
const char *refusal_of(const char *arguments);

#endif
