/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSTAT_OPTIONS_H
#define PMUSTAT_OPTIONS_H

#include "client/selection.h"

enum format {
	FORMAT_TEXT,
	FORMAT_CSV,
	FORMAT_JSON,
};

struct options {
	char *const *command; /* NULL if there is none */
	struct request request;
	struct selection selection;
	bool transactions;

	uint64_t runs;
	uint64_t interval_ms;	/* 0 without -I */
	uint64_t max_intervals; /* 0 for no limit */

	const char *output; /* NULL for standard error */
	bool append;
	enum format format;
	const char *separator;
	bool plain_numbers;
	bool by_vector;

	bool wants_help;
};

/* The options must be all zeros. */
int options_parse(struct options *options, int argc, char *const *argv, struct error *error);

void options_print_help(void);

#endif
