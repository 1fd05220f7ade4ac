/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_USAGE_H
#define PMUREC_USAGE_H

void usage_print(void);

#endif
