/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_VDSO_H
#define PMUREC_VDSO_H

#include "util/buffer.h"

/* Appends a copy of the vDSO, which is in no file and changes with the kernel. */
void vdso_describe(struct buffer *records);

#endif
