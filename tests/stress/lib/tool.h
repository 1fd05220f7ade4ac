/* SPDX-License-Identifier: GPL-2.0 */
/* What the stress tools share. Each of them exits with a message at the first surprise. */
#ifndef STRESS_TOOL_H
#define STRESS_TOOL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include "workload.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MILLISECOND	1000000ULL

/* Reads the arguments "SEED ROUNDS", seeds the generator and returns ROUNDS. */
unsigned long seeded_rounds(int argc, char **argv);
uint64_t random_below(uint64_t limit);
bool one_in(unsigned int chances);

uint64_t now_ns(void);
void sleep_ns(uint64_t duration);

long read_number(const char *path);

/* The NMI watchdog is on, and on each CPU its counter is the only one that advances. */
bool watchdog_runs(void);

#endif
