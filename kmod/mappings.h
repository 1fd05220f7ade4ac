/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_MAPPINGS_H
#define PMUSAMP_MAPPINGS_H

#include <uapi/pmusamp.h>

#include "refusal.h"

/* Reports each new mapping of a described process, and each new kernel module. */
int mappings_attach(struct refusal *refusal);
void mappings_detach(void);

/* Any context. Never 0, and changes whenever kernel addresses may have been reused. */
unsigned int mappings_module_generation(void);

/* Returns how many of the PMUSAMP_MAX_MODULES it filled in. */
unsigned int mappings_list_modules(struct pmusamp_module *modules);

/* How many mappings went unseen in this recording. */
unsigned long mappings_missed(void);

#endif
