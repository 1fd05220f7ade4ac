/* SPDX-License-Identifier: GPL-2.0 */
/* Telling what a branch was from its instruction's bytes. Any context. */
#ifndef PMUSAMP_BRANCH_CLASS_H
#define PMUSAMP_BRANCH_CLASS_H

#include "pure.h"

/* As perf.data holds it. */
struct branch {
	u64 from, to, flags;
};

#define BRANCH_MISPREDICTED 0x1ULL
#define BRANCH_PREDICTED    0x2ULL
#define BRANCH_IN_TX	    0x4ULL
#define BRANCH_ABORTED	    0x8ULL
#define BRANCH_OUTCOME	    0xfULL
#define BRANCH_CYCLES_SHIFT 4
#define BRANCH_CYCLES	    (0xffffULL << BRANCH_CYCLES_SHIFT)
#define BRANCH_TYPE_SHIFT   20
/* From the hardware, this holds an enum branch_class; in a sample, one of PERF_BR_*. */
#define BRANCH_TYPE (0xfULL << BRANCH_TYPE_SHIFT)

/* What hardware can filter by, in the order of LBR_SELECT. */
#define BRANCH_KIND_COND     0x01U
#define BRANCH_KIND_CALL     0x02U
#define BRANCH_KIND_IND_CALL 0x04U
#define BRANCH_KIND_RETURN   0x08U
#define BRANCH_KIND_IND_JUMP 0x10U
#define BRANCH_KIND_JUMP     0x20U
#define BRANCH_KIND_FAR	     0x40U
#define BRANCH_KIND_ALL	     0x7fU

/* What users can filter by. */
enum branch_class {
	BRANCH_UNKNOWN,
	BRANCH_COND,
	BRANCH_CALL,
	BRANCH_IND_CALL,
	BRANCH_RETURN,
	BRANCH_IND_JUMP,
	BRANCH_JUMP,
	BRANCH_SYSCALL,
	BRANCH_SYSRET,
	BRANCH_INT,
	BRANCH_IRQ,
	BRANCH_IRET,
	BRANCH_ABORT,
	BRANCH_CLASS_COUNT
};

#define BRANCH_MAX_INSN 15
/* Enough for an instruction and the conditional branch fused with it. */
#define BRANCH_TEXT_SIZE 32

struct branch_insn {
	enum branch_class class;
	u8 opcode_end;	      /* the offset after the opcode */
	u8 displacement_size; /* 0 unless the target is relative */
};

static __always_inline bool is_kernel_address(u64 address)
{
	return (s64)address < 0;
}

static inline bool is_insn_prefix(u8 byte, bool long_mode)
{
	switch (byte) {
	case 0x26: /* segments */
	case 0x2e:
	case 0x36:
	case 0x3e:
	case 0x64 ... 0x67: /* segments, operand and address size */
	case 0xf0:	    /* lock, repeat */
	case 0xf2:
	case 0xf3:
		return true;
	case 0x40 ... 0x4f: /* REX */
		return long_mode;
	default:
		return false;
	}
}

static inline struct branch_insn decode_two_byte_opcode(const u8 *text, u8 at, u8 len)
{
	switch (text[at]) {
	case 0x80 ... 0x8f:
		return (struct branch_insn){ BRANCH_COND, at + 1, 4 };
	case 0x05:
	case 0x34:
		return (struct branch_insn){ .class = BRANCH_SYSCALL };
	case 0x07:
	case 0x35:
		return (struct branch_insn){ .class = BRANCH_SYSRET };
	case 0x01: /* FRED's ERETS and ERETU */
		if (at + 1 < len && text[at + 1] == 0xca)
			return (struct branch_insn){ .class = BRANCH_IRET };
		break;
	}
	return (struct branch_insn){ .class = BRANCH_UNKNOWN };
}

static inline enum branch_class decode_indirect(u8 modrm)
{
	switch (modrm >> 3 & 7) {
	case 2 ... 3:
		return BRANCH_IND_CALL;
	case 4 ... 5:
		return BRANCH_IND_JUMP;
	default:
		return BRANCH_UNKNOWN;
	}
}

static inline struct branch_insn branch_decode(const u8 *text, u8 len, bool long_mode)
{
	struct branch_insn insn = { .class = BRANCH_UNKNOWN };
	u8 at = 0;

	while (at < len && is_insn_prefix(text[at], long_mode))
		at++;
	if (at == len)
		return insn;

	switch (text[at++]) {
	case 0x70 ... 0x7f:
	case 0xe0 ... 0xe3:
		return (struct branch_insn){ BRANCH_COND, at, 1 };
	case 0xe8:
		return (struct branch_insn){ BRANCH_CALL, at, 4 };
	case 0xe9:
		return (struct branch_insn){ BRANCH_JUMP, at, 4 };
	case 0xeb:
		return (struct branch_insn){ BRANCH_JUMP, at, 1 };
	case 0x9a:
		insn.class = BRANCH_CALL;
		break;
	case 0xea:
		insn.class = BRANCH_JUMP;
		break;
	case 0xc2 ... 0xc3:
	case 0xca ... 0xcb:
		insn.class = BRANCH_RETURN;
		break;
	case 0xcc ... 0xce:
		insn.class = BRANCH_INT;
		break;
	case 0xcf:
		insn.class = BRANCH_IRET;
		break;
	case 0xff:
		if (at < len)
			insn.class = decode_indirect(text[at]);
		break;
	case 0x0f:
		if (at < len)
			return decode_two_byte_opcode(text, at, len);
		break;
	}
	return insn;
}

/* Whether the instruction at @branch->from can have gone to @branch->to. */
static inline bool branch_reaches(const struct branch *branch, const u8 *text, u8 len,
				  struct branch_insn insn)
{
	u8 size = insn.opcode_end + insn.displacement_size;
	s32 displacement;

	if (!insn.displacement_size)
		return true;
	if (size > len)
		return false;
	if (insn.displacement_size == 1)
		displacement = (text[insn.opcode_end] ^ 0x80) - 0x80;
	else
		memcpy(&displacement, text + insn.opcode_end, sizeof(displacement));
	return branch->from + size + displacement == branch->to;
}

/*
 * Where a comparison and the conditional branch after it ran as one, AMD may record the first.
 * Returns how far on the branch is, or 0. That it leads to the right place tells it from stray
 * bytes, so the comparison's length need not be known.
 */
static inline u8 branch_find_fused(const struct branch *branch, const u8 *text, u8 len)
{
	u8 offset;

	for (offset = 1; offset <= BRANCH_MAX_INSN && offset < len; offset++) {
		struct branch moved = { branch->from + offset, branch->to, 0 };
		struct branch_insn insn;

		if (is_insn_prefix(text[offset], true))
			continue;
		insn = branch_decode(text + offset, len - offset, true);
		if (insn.class == BRANCH_COND &&
		    branch_reaches(&moved, text + offset, len - offset, insn))
			return offset;
	}
	return 0;
}

/*
 * @text is the @len bytes that could be read at @branch->from. An interrupt is recorded as a
 * branch from the instruction that it came before, whatever that is.
 */
static inline enum branch_class branch_classify(const struct branch *branch, const u8 *text, u8 len,
						bool long_mode)
{
	struct branch_insn insn = branch_decode(text, len, long_mode);

	if (!len || !is_kernel_address(branch->to))
		return insn.class;
	if (is_kernel_address(branch->from))
		return branch_reaches(branch, text, len, insn) ? insn.class : BRANCH_UNKNOWN;
	return insn.class == BRANCH_SYSCALL || insn.class == BRANCH_INT ? insn.class : BRANCH_IRQ;
}

#endif
