// SPDX-License-Identifier: GPL-2.0
/*
 * mix ROUNDS: one call site whose targets get 50%, 30% and 20% of the calls, and of the work.
 * A round is ten calls and about 2,100 instructions.
 */
#include "workload.h"

#define TURNS 100
#define CALLS 10

static LANDMARK void target_50(void)
{
	spin(TURNS);
}

static LANDMARK void target_30(void)
{
	spin(TURNS);
}

static LANDMARK void target_20(void)
{
	spin(TURNS);
}

static void (*volatile targets[CALLS])(void) = {
	target_50, target_30, target_50, target_20, target_50,
	target_30, target_50, target_20, target_50, target_30,
};

static LANDMARK void call_targets(unsigned long rounds)
{
	while (rounds--)
		for (int i = 0; i < CALLS; i++)
			targets[i]();
}

int main(int argc, char **argv)
{
	call_targets(only_count(argc, argv, "ROUNDS"));
	return 0;
}
