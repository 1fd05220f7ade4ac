// SPDX-License-Identifier: GPL-2.0
/* A known call chain, with known registers at its end. */
#include "jobs.h"

#define FRAMES 9
#define TURNS  50000

static noinline void kernel_bottom(void)
{
	unsigned long turns = TURNS;

	asm volatile("1: dec %0; jnz 1b"
		     : "+c"(turns)
		     : "a"(0xa0a0a0a0a0a0a0a0), "d"(0xd0d0d0d0d0d0d0d0), "S"(0x5151515151515151),
		       "D"(0xd1d1d1d1d1d1d1d1)
		     : "cc");
}

static noinline void kernel_descend(unsigned int frames)
{
	if (frames > 1)
		kernel_descend(frames - 1);
	else
		kernel_bottom();
}

void test_depth_round(void)
{
	unsigned int frames = FRAMES;

	/* Or the compiler would make a copy of the function for each constant. */
	OPTIMIZER_HIDE_VAR(frames);
	kernel_descend(frames);
}
