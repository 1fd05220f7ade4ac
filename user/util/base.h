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
#define NS_PER_MS    (NSEC_PER_SEC / 1000)

static inline uint64_t timespec_ns(struct timespec time)
{
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

/* Returns 0 if there is no such clock. */
static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	return clock_gettime(clock, &now) ? 0 : timespec_ns(now);
}

static inline uint64_t monotonic_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

#endif
