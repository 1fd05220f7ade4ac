/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_SUMMARY_H
#define PMUREC_SUMMARY_H

#include "pmurec/recording.h"

/* One line on a terminal, rewritten in place. */
void summary_show_live(const struct recording *recording);
void summary_hide_live(void);

void summary_print(const struct recording *recording);

/* Fails if counters overflowed and not one interrupt came, which is no recording of them. */
int summary_check_interrupts(const struct recording *recording, struct error *error);

#endif
