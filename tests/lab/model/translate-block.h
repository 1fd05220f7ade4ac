/* SPDX-License-Identifier: GPL-2.0 */
/* Part of QEMU's translate.c: describes each block to the model, and adds RDPMC and RTM. */

#define LAB_OPCODE_GROUP7	0x01
#define LAB_OPCODE_XABORT	0xc6
#define LAB_MODRM_XEND		0xd5
#define LAB_MODRM_XTEST		0xd6
#define LAB_MODRM_XBEGIN_XABORT 0xf8

static __thread union lab_block lab_block;
static __thread bool lab_after_compare;

static const struct {
	X86GenFunc gen;
	enum lab_branch kind;
} lab_branches[] = {
	{ gen_Jcc, LAB_CONDITIONAL },
	{ gen_JCXZ, LAB_CONDITIONAL },
	{ gen_LOOP, LAB_CONDITIONAL },
	{ gen_LOOPE, LAB_CONDITIONAL },
	{ gen_LOOPNE, LAB_CONDITIONAL },
	{ gen_JMP, LAB_JUMP },
	{ gen_JMP_m, LAB_INDIRECT_JUMP },
	{ gen_CALL, LAB_CALL },
	{ gen_CALL_m, LAB_INDIRECT_CALL },
	{ gen_RET, LAB_RETURN },
	{ gen_CALLF, LAB_FAR },
	{ gen_CALLF_m, LAB_FAR },
	{ gen_JMPF, LAB_FAR },
	{ gen_JMPF_m, LAB_FAR },
	{ gen_RETF, LAB_FAR },
	{ gen_IRET, LAB_FAR },
	{ gen_SYSCALL, LAB_FAR },
	{ gen_SYSRET, LAB_FAR },
	{ gen_SYSENTER, LAB_FAR },
	{ gen_SYSEXIT, LAB_FAR },
};

/* Silicon aborts on these, or is allowed to. The model could not undo what they do. */
static const X86GenFunc lab_unfriendly[] = {
	gen_CLI,     gen_CMPXCHG16B, gen_CMPXCHG8B, gen_CPUID,	  gen_EMMS,	gen_FXRSTOR,
	gen_FXSAVE,  gen_IN,	     gen_INS,	    gen_INT,	  gen_INT1,	gen_INT3,
	gen_LDMXCSR, gen_LFS,	     gen_LGS,	    gen_LSS,	  gen_MASKMOV,	gen_multi0F,
	gen_OUT,     gen_OUTS,	     gen_PAUSE,	    gen_POPF,	  gen_RDPMC,	gen_STI,
	gen_x87,     gen_XRSTOR,     gen_XSAVE,	    gen_XSAVEOPT, gen_WRxxBASE,
};

static enum lab_branch lab_branch_kind(X86GenFunc gen)
{
	for (size_t i = 0; i < ARRAY_SIZE(lab_branches); i++)
		if (lab_branches[i].gen == gen)
			return lab_branches[i].kind;
	return LAB_NO_BRANCH;
}

static bool lab_is_unfriendly(DisasContext *s, const X86DecodedInsn *decode)
{
	for (size_t i = 0; i < ARRAY_SIZE(lab_unfriendly); i++)
		if (lab_unfriendly[i] == decode->e.gen)
			return true;
	return lab_block.branch == LAB_FAR || (decode->e.check & X86_CHECK_cpl0) ||
	       (s->prefix & PREFIX_VEX) || decode->op[0].unit == X86_OP_SEG ||
	       decode->op[0].unit == X86_OP_MMX;
}

/* For an instruction whose helper needs the exact time, or may change the plan. */
static void lab_gen_model_call(DisasContext *s, DisasJumpType then)
{
	gen_update_cc_op(s);
	gen_update_eip_cur(s);
	s->base.is_jmp = then;
	lab_block.always_report = then != DISAS_TOO_MANY;
}

static bool lab_gen_rtm(DisasContext *s, const X86DecodedInsn *decode)
{
	bool group7 = decode->e.gen == gen_multi0F && decode->b == LAB_OPCODE_GROUP7;
	bool group11 = decode->e.gen == gen_MOV && (decode->b & ~1) == LAB_OPCODE_XABORT &&
		       s->modrm == LAB_MODRM_XBEGIN_XABORT;

	if (group11 && decode->b == LAB_OPCODE_XABORT) {
		lab_gen_model_call(s, DISAS_TOO_MANY);
		gen_helper_lab_xabort(tcg_env, tcg_constant_i32((uint8_t)decode->immediate));
	} else if (group11) {
		lab_gen_model_call(s, DISAS_EOB_NEXT);
		tcg_gen_addi_tl(s->T0, eip_next_tl(s), (int32_t)decode->immediate);
		gen_helper_lab_xbegin(tcg_env, s->T0);
	} else if (group7 && s->modrm == LAB_MODRM_XEND) {
		lab_gen_model_call(s, DISAS_EOB_NEXT);
		gen_helper_lab_xend(tcg_env);
	} else if (group7 && s->modrm == LAB_MODRM_XTEST) {
		lab_gen_model_call(s, DISAS_TOO_MANY);
		gen_helper_lab_xtest(cpu_cc_src, tcg_env);
		set_cc_op(s, CC_OP_EFLAGS);
	} else {
		return false;
	}
	return true;
}

/* Called for each instruction once it is decoded. Returns true if it generated all of it. */
static bool lab_gen_instruction(DisasContext *s, const X86DecodedInsn *decode)
{
	X86GenFunc gen = decode->e.gen;

	lab_block.compare_length = lab_after_compare ? lab_block.last_length : 0;
	lab_after_compare = (gen == gen_SUB || gen == gen_AND) && decode->op[0].unit == X86_OP_SKIP;
	lab_block.last_offset = s->base.pc_next - s->base.pc_first;
	lab_block.last_length = cur_insn_len(s);
	lab_block.branch = lab_branch_kind(gen);
	lab_block.always_report = lab_block.branch == LAB_FAR || gen == gen_WRMSR;
	if (lab_translating(LAB_TB_WATCH))
		s->base.max_insns = 1;

	if (lab_gen_rtm(s, decode))
		return true;
	if (lab_translating(LAB_TB_RTM)) {
		if (lab_is_unfriendly(s, decode)) {
			lab_gen_model_call(s, DISAS_NORETURN);
			gen_helper_lab_tx_refuse(tcg_env);
			return true;
		}
		/* The whole transaction is atomic. */
		s->prefix &= ~PREFIX_LOCK;
	}
	if (s->prefix & PREFIX_LOCK) {
		lab_gen_access(s->A0, false);
		lab_gen_access(s->A0, true);
	}
	if (gen == gen_RDPMC) {
		lab_gen_model_call(s, DISAS_TOO_MANY);
		gen_helper_lab_rdpmc(tcg_env);
		return true;
	}
	if (gen == gen_PAUSE && (tb_cflags(s->base.tb) & CF_PARALLEL)) {
		gen_helper_lab_pause(tcg_env);
		return true;
	}
	if (gen == gen_INT3 && cur_insn_len(s) == 1 && (tb_cflags(s->base.tb) & CF_PARALLEL)) {
		gen_update_cc_op(s);
		gen_update_eip_cur(s);
		gen_helper_lab_breakpoint(tcg_env);
	}
	if (gen == gen_RDMSR)
		lab_gen_model_call(s, DISAS_TOO_MANY);
	if (gen == gen_HLT)
		gen_helper_lab_halt(tcg_env);
	return false;
}

static void lab_start_block(void)
{
	lab_block.packed = 0;
}

/* The block's length is known only now, so go back and put its first operations in. */
static void lab_finish_block(DisasContext *s)
{
	TCGv_i64 clock = tcg_temp_new_i64(), deadline = tcg_temp_new_i64();
	TCGLabel *in_time = gen_new_label();
	TCGOp *first = QTAILQ_FIRST(&tcg_ctx->ops);

	/* QEMU can unwind only from code that belongs to an instruction. */
	while (first->opc != INDEX_op_insn_start)
		first = QTAILQ_NEXT(first, link);
	tcg_ctx->emit_before_op = QTAILQ_NEXT(first, link);

	lab_block.instructions = s->base.num_insns;
	tcg_gen_ld_i64(clock, tcg_env, offsetof(CPUX86State, lab.clock));
	tcg_gen_addi_i64(clock, clock, s->base.num_insns);
	tcg_gen_st_i64(clock, tcg_env, offsetof(CPUX86State, lab.clock));
	if (!lab_block.always_report) {
		tcg_gen_ld_i64(deadline, tcg_env, offsetof(CPUX86State, lab.deadline));
		tcg_gen_brcond_i64(TCG_COND_LTU, clock, deadline, in_time);
	}
	gen_helper_lab_block(tcg_env, tcg_constant_i64(lab_block.packed));
	gen_set_label(in_time);
	tcg_ctx->emit_before_op = NULL;
}
