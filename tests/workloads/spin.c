// SPDX-License-Identifier: GPL-2.0
/* spin TURNS: 2 * TURNS instructions, of which TURNS are taken branches. */
#include "workload.h"

static LANDMARK void spinner(unsigned long turns)
{
	spin(turns);
}

int main(int argc, char **argv)
{
	spinner(only_count(argc, argv, "TURNS"));
	return 0;
}
