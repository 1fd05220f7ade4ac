/* SPDX-License-Identifier: GPL-2.0 */
#ifndef UTIL_BASE_H
#define UTIL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define ARRAY_SIZE(array)     (sizeof(array) / sizeof((array)[0]))
#define COMPARE(a, b)	      (((a) > (b)) - ((a) < (b)))
#define PRINTF(string, first) __attribute__((format(printf, string, first)))

#define NSEC_PER_SEC 1000000000ULL

static inline uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif
