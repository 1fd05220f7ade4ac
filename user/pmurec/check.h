/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_CHECK_H
#define PMUREC_CHECK_H

/* Proves what this machine can do, and prints a report. Returns the exit status. */
int check_machine(void);

#endif
