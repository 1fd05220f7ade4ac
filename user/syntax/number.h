/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_NUMBER_H
#define SYNTAX_NUMBER_H

#include "syntax/word.h"
#include "uapi/pmusamp.h"

struct cpu_list {
	uint32_t bits[PMUSAMP_MAX_CPUS / 32];
	size_t words; /* in use; 0 for no list */
};

struct pid_list {
	uint32_t pids[PMUSAMP_MAX_TARGETS];
	size_t count;
};

/* Whether the word is nothing but digits of the base, 10 or 16, and fits. */
bool parse_digits(struct word word, unsigned int base, uint64_t *value);

/* In these, what names the option or term, for the error. */

/* Decimal, or hexadecimal after 0x. */
int parse_number(struct word word, const char *what, uint64_t min, uint64_t max, uint64_t *value,
		 struct error *error);

/* Bytes: a number of units, or a number followed by B, K, M or G. */
int parse_size(struct word word, const char *what, uint64_t unit, uint64_t max, uint64_t *bytes,
	       struct error *error);

/* Both add to the list: "0,2-3" and "12,34". Id 0 is the idle tasks'. */
int parse_cpu_list(const char *text, struct cpu_list *list, struct error *error);
int parse_pid_list(const char *text, const char *what, uint32_t lowest, struct pid_list *list,
		   struct error *error);

#endif
