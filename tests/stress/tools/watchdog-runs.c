// SPDX-License-Identifier: GPL-2.0
/* watchdog-runs: succeed if the NMI watchdog counts on every CPU, and nothing else does. */
#include "tool.h"

int main(void)
{
	return !watchdog_runs();
}
