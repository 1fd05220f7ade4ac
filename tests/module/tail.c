// SPDX-License-Identifier: GPL-2.0
/* Indirect jumps, as tail calls make them, to two targets in a known mix. */
#include "jobs.h"

DEFINE_TARGET(tail_target_75)
DEFINE_TARGET(tail_target_25)

static noinline void tail_jump(void (*target)(void))
{
	target();
}

void test_tail_round(void)
{
	for (int i = 0; i < 40; i++)
		tail_jump(i % 4 ? tail_target_75 : tail_target_25);
}
