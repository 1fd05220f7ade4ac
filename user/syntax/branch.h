/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_BRANCH_H
#define SYNTAX_BRANCH_H

#include "util/message.h"

/* Turns the argument of -j into PERF_SAMPLE_BRANCH_* bits, which name at least one kind. */
int parse_branch_filter(const char *text, uint64_t *filter, struct error *error);

#endif
