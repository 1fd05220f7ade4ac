/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_MESSAGE_H
#define UTIL_MESSAGE_H

#include <stdio.h>

#include "util/base.h"

/* perf's exit statuses. */
#define EXIT_USAGE   129
#define EXIT_REFUSED 255

#define MESSAGE_MAX 1024

/* Why a call failed: a sentence for the user, with the remedy if there is one. */
struct error {
	char text[MESSAGE_MAX];
};

void error_set(struct error *error, const char *format, ...) PRINTF(2, 3);

/* Sets the error and yields -1, for `return fail(error, ...)`. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), -1)

/*
 * Copies text, with \xNN for each byte that a terminal might obey or that is not UTF-8.
 * The copy needs room for ESCAPED_SIZE(strlen(text)) bytes.
 */
#define ESCAPED_SIZE(length) (4 * (length) + 1)
void escape_text(char *copy, const char *text);

/* Prints text of any length in that way. Returns how many bytes it printed. */
int print_escaped(FILE *file, const char *text);

/* Returns the exit status or, with a message, EXIT_REFUSED if some of the output was lost. */
int flush_standard_output(int status);

/* Each prints one escaped line on standard error. A notice starts with the program's name. */
void print_line(const char *format, ...) PRINTF(1, 2);
void notice(const char *format, ...) PRINTF(1, 2);
void error_print(const struct error *error);

void silence_notices(void);

#endif
