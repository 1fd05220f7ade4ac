/* SPDX-License-Identifier: GPL-2.0 */
/* Where the kernel's modules have their code. */
#ifndef PMUSAMP_MODULES_H
#define PMUSAMP_MODULES_H

#include <uapi/pmusamp.h>

/* Reports each module that is loaded from now on. */
int modules_attach(void);
void modules_detach(void);

/* Any context. Never 0, and changes whenever kernel addresses may have been reused. */
unsigned int modules_generation(void);

/* Returns how many of the PMUSAMP_MAX_MODULES it filled in. */
unsigned int modules_list(struct pmusamp_module *modules);

#endif
