/* SPDX-License-Identifier: GPL-2.0 */
/* All that our pure logic takes from the kernel. The unit tests put their own in its place. */
#ifndef PMUSAMP_PURE_H
#define PMUSAMP_PURE_H

#include <linux/cache.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/string.h>
#include <linux/types.h>
#include <asm/barrier.h>

#endif
