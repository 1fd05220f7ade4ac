// SPDX-License-Identifier: GPL-2.0
/* count-counters: print the numbers of general and of fixed counters. */
#include "link.h"

int main(void)
{
	struct link link;

	link_open(&link);
	errno = link_command(&link, PMUSAMP_CMD_INFO);
	if (errno)
		err(1, "INFO");
	printf("%u %u\n", link.reply[PMUSAMP_A_GENERAL_COUNTERS],
	       link.reply[PMUSAMP_A_FIXED_COUNTERS]);
	return 0;
}
