/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_KERNEL_H
#define PMUREC_KERNEL_H

#include "client/request.h"
#include "util/buffer.h"

/* Appends the mappings of the kernel and its modules. Returns false if addresses are hidden. */
bool kernel_describe(struct buffer *records, const struct machine *machine, bool with_build_ids,
		     bool preload_symbols);

/* Appends a copy of the vDSO, which is in no file and changes with the kernel. */
void kernel_describe_vdso(struct buffer *records);

#endif
