/* SPDX-License-Identifier: GPL-2.0 */
/* Each proof of --check runs a trial, and compares its samples with the known answer. */
#ifndef PMUREC_CHECK_PROOFS_H
#define PMUREC_CHECK_PROOFS_H

#include "pmurec/check_trial.h"

/* What one proof shows to work, and later ones rely on. */
enum {
	HAS_INTERRUPTS = 1 << 0,
	HAS_BRANCHES = 1 << 1,
};

struct prover {
	struct bench bench;
	unsigned int proven;	/* HAS_* */
	uint64_t branch_filter; /* the running proof's */
};

struct proof {
	const char *name;
	/* The finding holds the evidence or, for another verdict than VERDICT_OK, the remedy. */
	enum verdict (*run)(struct prover *prover, struct error *finding);
	unsigned int needs;
	unsigned int gives;
	uint64_t branch_filter;
};

/* In the order in which they must run. It ends with a NULL name. */
extern const struct proof proofs[];

#endif
