/* SPDX-License-Identifier: GPL-2.0 */
/* The things that happen in the emulated CPU. A vendor's event code selects a set of them. */
#ifndef LAB_EVENTS_H
#define LAB_EVENTS_H

#include "block.h"

#define EV_BRANCH(kind)	     BIT_ULL(kind)
#define EV_CONDITIONAL_TAKEN EV_BRANCH(LAB_CONDITIONAL)
#define EV_NOT_TAKEN	     EV_BRANCH(LAB_NOT_TAKEN)
#define EV_CONDITIONAL	     (EV_CONDITIONAL_TAKEN | EV_NOT_TAKEN)
#define EV_CALL		     (EV_BRANCH(LAB_CALL) | EV_BRANCH(LAB_INDIRECT_CALL))
#define EV_INDIRECT	     (EV_BRANCH(LAB_INDIRECT_JUMP) | EV_BRANCH(LAB_INDIRECT_CALL))
#define EV_RETURN	     EV_BRANCH(LAB_RETURN)
#define EV_FAR		     EV_BRANCH(LAB_FAR)
#define EV_NEAR_TAKEN \
	(EV_CONDITIONAL_TAKEN | EV_BRANCH(LAB_JUMP) | EV_INDIRECT | EV_CALL | EV_RETURN)
#define EV_ANY_BRANCH	    (EV_NEAR_TAKEN | EV_NOT_TAKEN | EV_FAR)
#define EV_MISSED(branches) ((branches) << LAB_BRANCH_KINDS)

/* Every instruction takes one cycle, so this is also an instruction. */
#define EV_CYCLE BIT_ULL(20)

#define EV_LOAD	     BIT_ULL(21)
#define EV_SLOW_LOAD BIT_ULL(22) /* slower than the load latency threshold */
#define EV_STORE     BIT_ULL(23)
#define EV_L1_MISS   BIT_ULL(24)
#define EV_LLC_MISS  BIT_ULL(25)
#define EV_MEMORY    (EV_LOAD | EV_SLOW_LOAD | EV_STORE | EV_L1_MISS | EV_LLC_MISS)

#define EV_TX_START	     BIT_ULL(26)
#define EV_TX_COMMIT	     BIT_ULL(27)
#define EV_TX_EXPLICIT	     BIT_ULL(28)
#define EV_TX_CONFLICT	     BIT_ULL(29)
#define EV_TX_WRITE_CAPACITY BIT_ULL(30)
#define EV_TX_READ_CAPACITY  BIT_ULL(31)
#define EV_TX_UNFRIENDLY     BIT_ULL(32) /* an instruction that is not allowed, or a fault */
#define EV_TX_INTERRUPTED    BIT_ULL(33)
#define EV_TX_CAPACITY	     (EV_TX_WRITE_CAPACITY | EV_TX_READ_CAPACITY)
#define EV_TX_ABORT \
	(EV_TX_EXPLICIT | EV_TX_CONFLICT | EV_TX_CAPACITY | EV_TX_UNFRIENDLY | EV_TX_INTERRUPTED)

#endif
