/* SPDX-License-Identifier: GPL-2.0 */
/* Part of models.c: the vendors' event codes that count something here. */

#define FIRST_FOUR 0xf

static const struct lab_event_code architectural_codes[] = {
	{ 0x003c, EV_CYCLE },		      /* core cycles */
	{ 0x013c, EV_CYCLE },		      /* reference cycles */
	{ 0x00c0, EV_CYCLE },		      /* instructions */
	{ 0x4f2e, EV_L1_MISS },		      /* LLC references */
	{ 0x412e, EV_LLC_MISS },	      /* LLC misses */
	{ 0x00c4, EV_ANY_BRANCH },	      /* branches */
	{ 0x00c5, EV_MISSED(EV_ANY_BRANCH) }, /* branch misses */
	{},
};

static const struct lab_event_code skylake_codes[] = {
	{ 0x01c0, EV_CYCLE, BIT(1) }, /* INST_RETIRED.PREC_DIST */
	{ 0x01c2, EV_CYCLE },	      /* UOPS_RETIRED */
	{ 0x02c2, EV_CYCLE },
	{ 0x01c4, EV_CONDITIONAL }, /* BR_INST_RETIRED */
	{ 0x02c4, EV_CALL },
	{ 0x04c4, EV_ANY_BRANCH },
	{ 0x08c4, EV_RETURN },
	{ 0x10c4, EV_NOT_TAKEN },
	{ 0x20c4, EV_NEAR_TAKEN },
	{ 0x40c4, EV_FAR },
	{ 0x01c5, EV_MISSED(EV_CONDITIONAL) }, /* BR_MISP_RETIRED */
	{ 0x02c5, EV_MISSED(EV_CALL) },
	{ 0x04c5, EV_MISSED(EV_ANY_BRANCH) },
	{ 0x08c5, EV_MISSED(EV_RETURN) },
	{ 0x20c5, EV_MISSED(EV_NEAR_TAKEN) },
	{ 0x01cd, EV_SLOW_LOAD }, /* MEM_TRANS_RETIRED.LOAD_LATENCY */
	{ 0x81d0, EV_LOAD },	  /* MEM_INST_RETIRED */
	{ 0x82d0, EV_STORE },
	{ 0x0254, EV_TX_CAPACITY }, /* TX_MEM.ABORT_CAPACITY, for reads too */
	{},
};

/* Ice Lake and its successors. */
static const struct lab_event_code cove_codes[] = {
	{ 0x01a4, EV_CYCLE },		  /* TOPDOWN.SLOTS_P */
	{ 0x02c2, EV_CYCLE },		  /* UOPS_RETIRED.SLOTS */
	{ 0x01c4, EV_CONDITIONAL_TAKEN }, /* BR_INST_RETIRED */
	{ 0x02c4, EV_CALL },
	{ 0x08c4, EV_RETURN },
	{ 0x10c4, EV_NOT_TAKEN },
	{ 0x11c4, EV_CONDITIONAL },
	{ 0x20c4, EV_NEAR_TAKEN },
	{ 0x40c4, EV_FAR },
	{ 0x80c4, EV_INDIRECT },
	{ 0x01c5, EV_MISSED(EV_CONDITIONAL_TAKEN) }, /* BR_MISP_RETIRED */
	{ 0x02c5, EV_MISSED(EV_CALL) },
	{ 0x08c5, EV_MISSED(EV_RETURN) },
	{ 0x10c5, EV_MISSED(EV_NOT_TAKEN) },
	{ 0x11c5, EV_MISSED(EV_CONDITIONAL) },
	{ 0x20c5, EV_MISSED(EV_NEAR_TAKEN) },
	{ 0x80c5, EV_MISSED(EV_INDIRECT) },
	{ 0x01cd, EV_SLOW_LOAD },	 /* MEM_TRANS_RETIRED */
	{ 0x81d0, EV_LOAD, FIRST_FOUR }, /* MEM_INST_RETIRED */
	{ 0x82d0, EV_STORE, FIRST_FOUR },
	{},
};

static const struct lab_event_code golden_cove_codes[] = {
	{ 0x02cd, EV_STORE, BIT(0) }, /* MEM_TRANS_RETIRED.STORE_SAMPLE */
	{},
};

static const struct lab_event_code gracemont_codes[] = {
	{ 0x00c2, EV_CYCLE },	    /* UOPS_RETIRED.ALL */
	{ 0x7ec4, EV_CONDITIONAL }, /* BR_INST_RETIRED */
	{ 0xbfc4, EV_FAR },
	{ 0xc0c4, EV_NEAR_TAKEN },
	{ 0xebc4, EV_INDIRECT },
	{ 0xf7c4, EV_RETURN },
	{ 0xf9c4, EV_CALL },
	{ 0xfbc4, EV_BRANCH(LAB_INDIRECT_CALL) },
	{ 0xfdc4, EV_BRANCH(LAB_CALL) },
	{ 0xfec4, EV_CONDITIONAL_TAKEN },
	{ 0x7ec5, EV_MISSED(EV_CONDITIONAL) }, /* BR_MISP_RETIRED */
	{ 0x80c5, EV_MISSED(EV_NEAR_TAKEN) },
	{ 0xebc5, EV_MISSED(EV_INDIRECT) },
	{ 0xf7c5, EV_MISSED(EV_RETURN) },
	{ 0x05d0, EV_SLOW_LOAD, BIT(0) | BIT(1) }, /* MEM_UOPS_RETIRED */
	{ 0x06d0, EV_STORE },
	{ 0x81d0, EV_LOAD },
	{ 0x82d0, EV_STORE },
	{},
};

static const struct lab_event_code zen_codes[] = {
	{ 0x0076, EV_CYCLE },	   /* ls_not_halted_cyc */
	{ 0x00c0, EV_CYCLE },	   /* ex_ret_instr */
	{ 0x00c1, EV_CYCLE },	   /* ex_ret_ops */
	{ 0x00c2, EV_ANY_BRANCH }, /* ex_ret_brn */
	{ 0x00c3, EV_MISSED(EV_ANY_BRANCH) },
	{ 0x00c4, EV_NEAR_TAKEN | EV_FAR }, /* ex_ret_brn_tkn */
	{ 0x00c5, EV_MISSED(EV_NEAR_TAKEN) },
	{ 0x00c6, EV_FAR },    /* ex_ret_brn_far */
	{ 0x00c8, EV_RETURN }, /* ex_ret_near_ret */
	{ 0x00c9, EV_MISSED(EV_RETURN) },
	{ 0x00ca, EV_MISSED(EV_INDIRECT) },
	{ 0x00d1, EV_CONDITIONAL }, /* ex_ret_cond */
	{ 0xff60, EV_L1_MISS },	    /* cache references */
	{ 0x0964, EV_LLC_MISS },    /* cache misses */
	{},
};

static const struct lab_event_code zen4_codes[] = {
	{ 0x10120, EV_CYCLE }, /* ls_not_halted_p0_cyc */
	{},
};

static const struct lab_event_code rtm_codes[] = {
	{ 0x01c9, EV_TX_START }, /* RTM_RETIRED */
	{ 0x02c9, EV_TX_COMMIT },
	{ 0x04c9, EV_TX_ABORT },
	{ 0x08c9, EV_TX_CONFLICT | EV_TX_CAPACITY },
	{ 0x20c9, EV_TX_UNFRIENDLY },
	{ 0x80c9, EV_TX_INTERRUPTED },
	{ 0x0154, EV_TX_CONFLICT, FIRST_FOUR }, /* TX_MEM */
	{ 0x0254, EV_TX_WRITE_CAPACITY, FIRST_FOUR },
	{ 0x8054, EV_TX_READ_CAPACITY, FIRST_FOUR },
	{},
};
