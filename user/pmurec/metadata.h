/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_METADATA_H
#define PMUREC_METADATA_H

#include "pmurec/recording.h"

/* Write what the file says about the recording, before and after the records. Set errno. */
int metadata_begin(struct recording *recording);
int metadata_finish(struct recording *recording);

#endif
