/* SPDX-License-Identifier: GPL-2.0 */
/* Part of QEMU's translate.c: takes over the loads and stores that the rest of it generates. */
#include "block.h"

static bool lab_translating(uint32_t flag)
{
	return tcg_ctx->gen_tb->flags & flag;
}

static void lab_gen_access(TCGv address, bool store)
{
	if (lab_translating(LAB_TB_WATCH))
		gen_helper_lab_access(tcg_env, address, tcg_constant_i32(store));
}

static void lab_gen_ld_i64(TCGv_i64 value, TCGv address, TCGArg mmu, MemOp op)
{
	lab_gen_access(address, false);
	if (lab_translating(LAB_TB_RTM))
		gen_helper_lab_tx_load(value, tcg_env, address, tcg_constant_i32(op));
	else
		tcg_gen_qemu_ld_i64(value, address, mmu, op);
}

static void lab_gen_st_i64(TCGv_i64 value, TCGv address, TCGArg mmu, MemOp op)
{
	lab_gen_access(address, true);
	if (lab_translating(LAB_TB_RTM))
		gen_helper_lab_tx_store(tcg_env, address, value, tcg_constant_i32(op));
	else
		tcg_gen_qemu_st_i64(value, address, mmu, op);
}

static void lab_gen_ld_i32(TCGv_i32 value, TCGv address, TCGArg mmu, MemOp op)
{
	TCGv_i64 wide = tcg_temp_new_i64();

	lab_gen_ld_i64(wide, address, mmu, op);
	tcg_gen_extrl_i64_i32(value, wide);
}

static void lab_gen_st_i32(TCGv_i32 value, TCGv address, TCGArg mmu, MemOp op)
{
	TCGv_i64 wide = tcg_temp_new_i64();

	tcg_gen_extu_i32_i64(wide, value);
	lab_gen_st_i64(wide, address, mmu, op);
}

static TCGv lab_gen_upper_half(TCGv address)
{
	TCGv upper = tcg_temp_new();

	tcg_gen_addi_tl(upper, address, sizeof(uint64_t));
	return upper;
}

static void lab_gen_ld_i128(TCGv_i128 value, TCGv address, TCGArg mmu, MemOp op)
{
	if (lab_translating(LAB_TB_RTM)) {
		TCGv_i64 low = tcg_temp_new_i64(), high = tcg_temp_new_i64();

		lab_gen_ld_i64(low, address, mmu, MO_LEUQ);
		lab_gen_ld_i64(high, lab_gen_upper_half(address), mmu, MO_LEUQ);
		tcg_gen_concat_i64_i128(value, low, high);
	} else {
		lab_gen_access(address, false);
		tcg_gen_qemu_ld_i128(value, address, mmu, op);
	}
}

static void lab_gen_st_i128(TCGv_i128 value, TCGv address, TCGArg mmu, MemOp op)
{
	if (lab_translating(LAB_TB_RTM)) {
		TCGv_i64 low = tcg_temp_new_i64(), high = tcg_temp_new_i64();

		tcg_gen_extr_i128_i64(low, high, value);
		lab_gen_st_i64(low, address, mmu, MO_LEUQ);
		lab_gen_st_i64(high, lab_gen_upper_half(address), mmu, MO_LEUQ);
	} else {
		lab_gen_access(address, true);
		tcg_gen_qemu_st_i128(value, address, mmu, op);
	}
}

#define tcg_gen_qemu_ld_i32  lab_gen_ld_i32
#define tcg_gen_qemu_st_i32  lab_gen_st_i32
#define tcg_gen_qemu_ld_i64  lab_gen_ld_i64
#define tcg_gen_qemu_st_i64  lab_gen_st_i64
#define tcg_gen_qemu_ld_i128 lab_gen_ld_i128
#define tcg_gen_qemu_st_i128 lab_gen_st_i128
