// SPDX-License-Identifier: GPL-2.0
/* A library for latecomer to load. */
#include "spin.h"

void plugin_work(unsigned long turns);

void plugin_work(unsigned long turns)
{
	spin(turns);
}
