/* SPDX-License-Identifier: GPL-2.0 */
#ifndef WORKLOADS_DESCEND_H
#define WORKLOADS_DESCEND_H

#include "spin.h"

static LANDMARK void bottom(unsigned long turns)
{
	spin(turns);
	/* Compilers leave out the frame of a leaf function unless it is used. */
	asm volatile("" : : "r"(__builtin_frame_address(0)));
}

/* Spin in bottom(), under exactly that many frames of this function. */
static LANDMARK void descend(unsigned long frames, unsigned long turns)
{
	if (frames > 1)
		descend(frames - 1, turns);
	else
		bottom(turns);
}

#endif
