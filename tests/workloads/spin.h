/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WORKLOADS_SPIN_H
#define WORKLOADS_SPIN_H

/* A function that stays as written, under its own name, because tests look for it. */
#ifdef __clang__
#define LANDMARK __attribute__((noinline))
#else
#define LANDMARK __attribute__((noipa))
#endif

/* Execute exactly two instructions a turn, one of them a branch, in the calling function. */
static inline __attribute__((always_inline)) void spin(unsigned long turns)
{
	asm volatile("1: dec %0; jnz 1b" : "+r"(turns) : : "cc");
}

#endif
