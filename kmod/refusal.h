/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUSAMP_REFUSAL_H
#define PMUSAMP_REFUSAL_H

/* Why a recording cannot start, in words for the user. */
struct refusal {
	const char *why;
	unsigned int event_id; /* 0 unless one event is the cause */
};

static inline int refuse(struct refusal *refusal, int err, const char *why)
{
	refusal->why = why;
	return err;
}

#endif
