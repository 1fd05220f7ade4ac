/* SPDX-License-Identifier: GPL-2.0 */
/* cmocka, and a seeded source of inputs for property tests. */
#ifndef UNIT_H
#define UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* util/message.h has a fail() of its own. */
#undef fail

#define assert_contains(text, part) assert_string_equal(strstr(text, part) ? (part) : (text), part)

/* The same sequence on every run. */
static inline uint64_t random_below(uint64_t limit)
{
	static unsigned short state[3] = { 1, 2, 3 };
	uint64_t high = nrand48(state);

	return (high << 31 | nrand48(state)) % limit;
}

#define random_element(array) ((array)[random_below(sizeof(array) / sizeof((array)[0]))])

#endif
