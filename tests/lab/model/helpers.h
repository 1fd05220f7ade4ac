/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that translated code calls. QEMU includes this several times over. */
DEF_HELPER_2(lab_block, void, env, i64)
DEF_HELPER_1(lab_halt, void, env)
DEF_HELPER_FLAGS_1(lab_pause, TCG_CALL_NO_RWG, void, env)
DEF_HELPER_1(lab_rdpmc, void, env)
DEF_HELPER_3(lab_access, void, env, tl, i32)
DEF_HELPER_2(lab_xbegin, void, env, tl)
DEF_HELPER_1(lab_xend, void, env)
DEF_HELPER_2(lab_xabort, void, env, i32)
DEF_HELPER_1(lab_xtest, tl, env)
DEF_HELPER_1(lab_tx_refuse, noreturn, env)
DEF_HELPER_3(lab_tx_load, i64, env, tl, i32)
DEF_HELPER_4(lab_tx_store, void, env, tl, i64, i32)
