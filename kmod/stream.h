/* SPDX-License-Identifier: GPL-2.0 */
/* Emptying the rings into the recorder's socket. */
#ifndef PMUSAMP_STREAM_H
#define PMUSAMP_STREAM_H

#include "plan.h"

struct recipient;

void stream_start(const struct plan *plan, const struct recipient *to);
/* Nothing more will be written to the rings: send the rest, the counts and the end. */
void stream_finish(void);
/* Sends nothing more. Nothing may call stream_wake() any longer. */
void stream_cancel(void);

/* Any context: a ring is filling. */
void stream_wake(void);

#endif
