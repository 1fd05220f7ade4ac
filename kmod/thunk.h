/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Recognising the thunks through which a kernel makes its indirect branches, by their code: some
 * are made at boot and have no symbol. Any context.
 *
 *	site:	call thunk		or jmp
 *	thunk:	call 1f			a retpoline; call-depth accounting may come first
 *		int3
 *	1:	mov %reg, (%rsp)
 *		ret			or jmp to a return thunk, which may call before its ret
 *
 *	thunk:	jmp *%reg		against Indirect Target Selection
 *		int3
 */
#ifndef PMUSAMP_THUNK_H
#define PMUSAMP_THUNK_H

#include "branch_class.h"

enum thunk_role {
	THUNK_NONE,
	THUNK_SITE,    /* a direct branch to a thunk */
	THUNK_CALL,    /* a retpoline's own call */
	THUNK_RETURN,  /* a retpoline's own return, if it has one */
	THUNK_PADDING, /* a call that only steers the return predictor */
};

#define THUNK_STORE_SIZE 4
#define THUNK_MAX_SIZE	 32

/* mov %reg, (%rsp) */
static inline bool thunk_is_store(const u8 *text)
{
	return (text[0] & ~0x04) == 0x48 && text[1] == 0x89 && (text[2] & ~0x38) == 0x04 &&
	       text[3] == 0x24;
}

static inline bool thunk_is_retpoline(const u8 *text)
{
	/* sarq $5, %gs:depth, with an absolute or a relative address */
	bool accounts = text[0] == 0x65 && text[1] == 0x48 && text[2] == 0xc1;
	const u8 *call = text + (!accounts ? 0 : text[3] == 0x3c ? 10 : 9);

	return call[0] == 0xe8 && call[1] <= 8 && !(call[2] | call[3] | call[4]) &&
	       thunk_is_store(call + 5 + call[1]);
}

static inline bool thunk_is_jump(const u8 *text)
{
	text += text[0] == 0x41;
	return text[0] == 0xff && (text[1] & ~7) == 0xe0 && text[2] == 0xcc;
}

/* The role of a direct branch, given the THUNK_MAX_SIZE bytes at its target. */
static inline enum thunk_role thunk_role_of(const struct branch *branch, enum branch_class class,
					    const u8 *target)
{
	static const u8 drop_return_address[] = { 0x48, 0x8d, 0x64, 0x24, 0x08 };
	u64 distance = branch->to - branch->from;

	if (thunk_is_retpoline(target) || thunk_is_jump(target))
		return THUNK_SITE;
	if (class != BRANCH_CALL)
		return THUNK_NONE;
	if (distance <= THUNK_MAX_SIZE / 2 && thunk_is_store(target))
		return THUNK_CALL;
	/* Over one int3, or to SRSO's safe return. */
	if (distance == 6 || !memcmp(target, drop_return_address, sizeof(drop_return_address)))
		return THUNK_PADDING;
	return THUNK_NONE;
}

struct decoded {
	u8 class;
	u8 role;
	u16 fused_offset; /* wide enough for the whole to fill a register */
};

/*
 * Given branches, newest first, of which the first may end a way through a thunk: the index at
 * which that way's site belongs, or 0 if it is no such end. Past @count, nothing can be told.
 */
static inline unsigned int thunk_find_site(const struct decoded *decoded, unsigned int count)
{
	unsigned int at = 1;

	if (decoded[0].class == BRANCH_IND_JUMP)
		return at == count || decoded[at].role == THUNK_SITE ? at : 0;
	if (decoded[0].class != BRANCH_RETURN)
		return 0;

	while (at < count && decoded[at].role == THUNK_PADDING)
		at++;
	if (at + 1 < count && decoded[at].class == BRANCH_JUMP &&
	    decoded[at + 1].role == THUNK_CALL)
		at++;
	if (at == count)
		return count;
	return decoded[at].role == THUNK_CALL ? at + 1 : 0;
}

/*
 * Returns how many of @count branches, newest first, belong together with the first, and makes
 * the first stand for them all. Its class is BRANCH_UNKNOWN if they are only a part of a way
 * through a thunk.
 */
static inline unsigned int thunk_fold(struct branch *branches, struct decoded *decoded,
				      unsigned int count)
{
	unsigned int site = thunk_find_site(decoded, count);

	if (!site) {
		if (decoded[0].role != THUNK_NONE)
			decoded[0].class = BRANCH_UNKNOWN;
		return 1;
	}

	/* The site is missing if it is too old, or a jump that the hardware was not to record. */
	if (site == count || decoded[site].role != THUNK_SITE ||
	    branches[site - 1].from - branches[site].to >= THUNK_MAX_SIZE) {
		decoded[0].class = BRANCH_UNKNOWN;
		return site;
	}

	branches[0].from = branches[site].from;
	branches[0].flags &= ~BRANCH_CYCLES;
	branches[0].flags |= branches[site].flags & BRANCH_CYCLES;
	decoded[0].class = decoded[site].class == BRANCH_CALL ? BRANCH_IND_CALL : BRANCH_IND_JUMP;
	return site + 1;
}

#endif
