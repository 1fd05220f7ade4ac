// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>
#include <asm/cpufeature.h>

#include "decode.h"
#include "pmu/pmu.h"

u32 decode_thunk_kinds(void)
{
	if (cpu_feature_enabled(X86_FEATURE_RETPOLINE) &&
	    !cpu_feature_enabled(X86_FEATURE_RETPOLINE_LFENCE))
		return BRANCH_KIND_RETURN;
#ifdef X86_FEATURE_INDIRECT_THUNK_ITS
	if (cpu_feature_enabled(X86_FEATURE_INDIRECT_THUNK_ITS))
		return BRANCH_KIND_IND_JUMP;
#endif
	return 0;
}

/* Returns how many bytes could be read. */
static u8 read_kernel_text(u8 *text, u64 address, u8 len)
{
	/* A program can plant any address by jumping to it, and elsewhere it may be a device's. */
	if (address < __START_KERNEL_map || address >= MODULES_END - len)
		return 0;
	if (!copy_from_kernel_nofault(text, (void *)address, len))
		return len;

	len = min_t(u64, len, PAGE_SIZE - offset_in_page(address));
	return copy_from_kernel_nofault(text, (void *)address, len) ? 0 : len;
}

static u8 read_text(u8 *text, u64 address, u8 len)
{
	if (is_kernel_address(address))
		return read_kernel_text(text, address, len);
	return current->mm ? len - copy_from_user_nmi(text, (void __user *)address, len) : 0;
}

static enum thunk_role find_role(const struct branch *branch, enum branch_class class)
{
	u8 text[THUNK_MAX_SIZE] = {};

	switch (class) {
	case BRANCH_CALL:
	case BRANCH_JUMP:
	case BRANCH_COND:
		read_kernel_text(text, branch->to, sizeof(text));
		return thunk_role_of(branch, class, text);
	case BRANCH_RETURN:
		read_kernel_text(text, branch->from - THUNK_STORE_SIZE, THUNK_STORE_SIZE);
		return thunk_is_store(text) ? THUNK_RETURN : THUNK_NONE;
	default:
		return THUNK_NONE;
	}
}

void decode_and_remember(struct decode_entry *entry, const struct branch *branch, u32 program)
{
	bool in_kernel = is_kernel_address(branch->from);
	bool long_mode = in_kernel || user_64bit_mode(task_pt_regs(current));
	struct decoded decoded = {};
	u8 text[BRANCH_TEXT_SIZE];
	u8 len = read_text(text, branch->from, sizeof(text));

	/* The page may be there next time, so the entry must match no branch. */
	if (!len) {
		*entry = (struct decode_entry){};
		return;
	}

	decoded.class = branch_classify(branch, text, len, long_mode);
	if (decoded.class == BRANCH_UNKNOWN && pmu.fuses_branches) {
		decoded.fused_offset = branch_find_fused(branch, text, len);
		if (decoded.fused_offset)
			decoded.class = BRANCH_COND;
	}
	if (in_kernel && decode_thunk_kinds())
		decoded.role = find_role(branch, decoded.class);

	*entry = (struct decode_entry){ branch->from, branch->to, program, decoded };
}
