/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUREC_MAPS_H
#define PMUREC_MAPS_H

#include "perfdata/records.h"

/*
 * Takes the next mapping off the text of a /proc/PID/maps, skipping those that lack any of the
 * protection. Its name points into the text, and its pid is left alone.
 */
bool maps_next(char **text, uint32_t protection, struct mapping *mapping);

#endif
