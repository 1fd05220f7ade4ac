/* SPDX-License-Identifier: GPL-2.0 */
/* What the translator tells the model about a block, and what the model asks of the translator. */
#ifndef LAB_BLOCK_H
#define LAB_BLOCK_H

/* Translation flags, in bits that QEMU's hflags leave free. */
#define LAB_TB_WATCH BIT(29) /* one instruction a block, and report memory accesses */
#define LAB_TB_RTM   BIT(30) /* memory accesses go to the transaction's buffer */

enum lab_branch {
	LAB_NO_BRANCH,
	LAB_CONDITIONAL,
	LAB_NOT_TAKEN, /* what LAB_CONDITIONAL becomes once it has fallen through */
	LAB_JUMP,
	LAB_INDIRECT_JUMP,
	LAB_CALL,
	LAB_INDIRECT_CALL,
	LAB_RETURN,
	LAB_FAR,
	LAB_BRANCH_KINDS
};

/* Only the last instruction of a block can be a branch or touch the PMU. */
union lab_block {
	struct {
		uint64_t instructions : 10;
		uint64_t last_offset : 12;
		uint64_t last_length : 4;
		uint64_t branch : 4;
		uint64_t always_report : 1;
		uint64_t compare_length : 4; /* of a CMP or TEST just before the last instruction */
	};
	uint64_t packed;
};

#endif
