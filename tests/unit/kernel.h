/* SPDX-License-Identifier: GPL-2.0 */
/* Stands in for kmod/pure.h, so that the module's pure logic compiles here. */
#ifndef PMUSAMP_PURE_H
#define PMUSAMP_PURE_H

#include <stdbool.h>
#include <sys/param.h>

#include "unit.h"

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int32_t s32;
typedef int64_t s64;

#define ____cacheline_aligned /* NOLINT: the kernel's name */

#define ARRAY_SIZE(array)	    (sizeof(array) / sizeof((array)[0]))
#define likely(condition)	    (condition)
#define unlikely(condition)	    (condition)
#define max(a, b)		    MAX(a, b)
#define min_t(type, a, b)	    MIN((type)(a), (type)(b))
#define clamp(value, low, high)	    MIN(MAX(value, low), high)
#define smp_load_acquire(p)	    __atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)

static inline u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 divisor)
{
	unsigned __int128 quotient = (unsigned __int128)a * b / divisor;

	/* The kernel's would trap. */
	assert_true(quotient <= UINT64_MAX);
	return quotient;
}

#endif
