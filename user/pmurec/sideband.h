/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_SIDEBAND_H
#define PMUREC_SIDEBAND_H

#include "pmurec/recording.h"

/* Describes the kernel, and the tasks that already run. Sets errno. */
int sideband_begin(struct recording *recording);

/* For each batch of the stream, before it is written: puts build ids into its mappings. */
void sideband_inspect(struct recording *recording);

/* For each new count: describes the tasks again if side-band records were lost. Sets errno. */
int sideband_repair(struct recording *recording);

#endif
