/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EVENTS_LIBPFM_H
#define EVENTS_LIBPFM_H

#include "util/message.h"

/*
 * Encodes an event that is written in libpfm4's syntax, in which :t and :i are not contexts.
 * The selector has CONFIG_USER and CONFIG_KERNEL as the text asks, and by default both.
 * Returns NULL, or why the event cannot be used.
 */
const char *libpfm_encode(const char *text, uint64_t *selector);

#endif
