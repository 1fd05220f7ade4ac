/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYNTAX_REGISTERS_H
#define SYNTAX_REGISTERS_H

#include "util/message.h"

/* Turns the argument of -I into bits of enum perf_event_x86_regs. */
int parse_registers(const char *text, uint64_t *mask, struct error *error);

void list_registers(char *list, size_t size);

/* "unknown" for a register that -I does not take. */
const char *register_name(unsigned int number);

#endif
