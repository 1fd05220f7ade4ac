/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SYMBOLS_KERNEL_SYMBOLS_H
#define SYMBOLS_KERNEL_SYMBOLS_H

#include "symbols/dso.h"

/* Finds the symbols of the kernel or a module, if this machine has that very build. */
void kernel_symbols_load(struct dso *dso);

/* Whether the recording says that it was made on the kernel release that runs here. */
bool is_running_release(const struct description *description);

#endif
