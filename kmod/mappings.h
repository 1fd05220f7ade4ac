/* SPDX-License-Identifier: GPL-2.0 */
/* Reporting each new mapping of a described process. */
#ifndef PMUSAMP_MAPPINGS_H
#define PMUSAMP_MAPPINGS_H

#include "refusal.h"

int mappings_attach(struct refusal *refusal);
void mappings_detach(void);

/* How many mappings went unseen in this recording. */
unsigned long mappings_missed(void);

#endif
