// SPDX-License-Identifier: GPL-2.0
/* depth32: `depth 12 10000000` as a 32-bit program, under _start(). */
#include "descend.h"

#define FRAMES	 12
#define TURNS	 10000000
#define SYS_EXIT 1

void _start(void);

void _start(void)
{
	descend(FRAMES, TURNS);
	asm volatile("int $0x80" : : "a"(SYS_EXIT), "b"(0));
}
