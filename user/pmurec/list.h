/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_LIST_H
#define PMUREC_LIST_H

/* Prints this CPU's events that hold all the words, which may be NULL. Returns the exit status. */
int list_events(char *const *words);

#endif
