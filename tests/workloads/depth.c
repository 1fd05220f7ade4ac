// SPDX-License-Identifier: GPL-2.0
/* depth FRAMES TURNS: spin in bottom(), under FRAMES frames of descend(), under main(). */
#include "descend.h"
#include "workload.h"

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: depth FRAMES TURNS");
	descend(parse_count(argv[1]), parse_count(argv[2]));
	return 0;
}
