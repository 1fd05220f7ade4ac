/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_MAPPINGS_H
#define PMUSAMP_MAPPINGS_H

#include "refusal.h"

/* Reports each new mapping of a described process, and each new kernel module. */
int mappings_attach(struct refusal *refusal);
void mappings_detach(void);

/* How many mappings went unseen in this recording. */
unsigned long mappings_missed(void);

#endif
