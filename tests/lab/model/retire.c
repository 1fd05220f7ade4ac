// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the flow of instructions. Translated code only adds each block's length to the clock
 * until the deadline; then it calls helper_lab_block(). A block's last instruction is retired
 * when the next block starts or an interrupt comes, because only then is its target known.
 */
#include "lab.h"
#include "exec/translation-block.h"
#include "exec/cpu_ldst.h"
#include "exec/tb-flush.h"

#define OPCODE_INT3	    0xcc
#define SPIN_LOOP_LENGTH    200
#define PAUSES_BEFORE_YIELD 200

static void retire_branch(struct lab_cpu *cpu)
{
	struct lab_instruction *last = &cpu->last;
	uint64_t target = lab_ip(cpu);
	bool mispredicted;

	if (last->branch == LAB_CONDITIONAL && target == last->next_ip)
		last->branch = LAB_NOT_TAKEN;
	mispredicted = lab_mispredicted(&cpu->predictor, last, target);
	lab_lbr_branch(cpu, target, mispredicted);
	last->events |= EV_BRANCH(last->branch);
	if (mispredicted)
		last->events |= EV_MISSED(EV_BRANCH(last->branch));
}

static void forget_last(struct lab_cpu *cpu)
{
	cpu->last.branch = LAB_NO_BRANCH;
	cpu->last.events = 0;
}

static inline void retire_last(struct lab_cpu *cpu)
{
	if (cpu->last.branch)
		retire_branch(cpu);
	if (cpu->last.events & cpu->watched)
		lab_count(cpu, cpu->last.events);
	forget_last(cpu);

	if (unlikely(cpu->user != lab_in_user_mode(cpu))) {
		lab_settle(cpu);
		lab_plan(cpu);
	}
}

static void write_due_records(struct lab_cpu *cpu)
{
	if (!cpu->pmu.pebs_due)
		return;
	if (cpu->tx_depth)
		lab_rtm_abort(cpu, EV_TX_INTERRUPTED, cpu->last.ip, 0);
	lab_pebs_assist(cpu);
}

static void deliver_due_pmi(struct lab_cpu *cpu)
{
	struct lab_pmu *pmu = &cpu->pmu;

	if (!pmu->pmi_pending || pmu->pmi_time > cpu->now)
		return;
	if (cpu->env->hflags & HF_INHIBIT_IRQ_MASK)
		pmu->pmi_time = cpu->now + 1;
	else
		lab_deliver_pmi(cpu);
}

/* Gives up a block that has not begun, does what is due, and goes back to QEMU's main loop. */
static G_NORETURN void restart(struct lab_cpu *cpu, unsigned int instructions, uintptr_t retaddr)
{
	CPUX86State *env = cpu->env;
	CPUState *cs = env_cpu(env);

	cpu_restore_state(cs, retaddr);
	cs->neg.can_do_io = true;
	lab_settle(cpu);
	write_due_records(cpu);
	if (cpu->pmu.ds_faulted) {
		cpu->pmu.ds_faulted = false;
		env->cr[2] = cpu->pmu.ds_fault_address;
		raise_exception_err(env, EXCP0E_PAGE, PG_ERROR_W_MASK);
	}
	deliver_due_pmi(cpu);
	lab_plan(cpu);

	/* Have the block cut short, so that the next stop falls on the exact instruction. */
	if (cpu->horizon - cpu->now < instructions)
		cs->cflags_next_tb = cs->tcg_cflags | (cpu->horizon - cpu->now);
	cpu_loop_exit_noexc(cs);
}

void helper_lab_block(CPUX86State *env, uint64_t packed)
{
	union lab_block block = { .packed = packed };
	struct lab_cpu *cpu = env->lab.cpu;
	struct lab_instruction *last = &cpu->last;
	uint32_t translated_for = env->lab.tb_flags;

	cpu->now = env->lab.clock - block.instructions;
	retire_last(cpu);
	if (unlikely(env->lab.clock > cpu->horizon || env->lab.tb_flags != translated_for))
		restart(cpu, block.instructions, GETPC());

	last->ip = lab_ip(cpu) + block.last_offset;
	last->next_ip = last->ip + block.last_length;
	last->data_address = 0;
	last->abort_flags = 0;
	if (cpu->tracing || block.always_report) {
		last->branch = block.branch;
		last->compare_length = block.compare_length;
		env->lab.deadline = 0;
	} else {
		env->lab.deadline = cpu->horizon;
	}
}

/* The clock stops in HLT, so a PMI that is still on its way arrives now. */
void helper_lab_halt(CPUX86State *env)
{
	struct lab_cpu *cpu = env->lab.cpu;

	if (cpu->pmu.pmi_pending)
		lab_deliver_pmi(cpu);
}

/*
 * A CPU that spins is waiting for another, whose thread may need this host CPU. QEMU's own PAUSE
 * keeps the host CPU, and fights the other thread for the big lock as well.
 */
void helper_lab_pause(CPUX86State *env)
{
	struct lab_cpu *cpu = env->lab.cpu;

	if (env->lab.clock - cpu->last_pause > SPIN_LOOP_LENGTH)
		cpu->pauses = 0;
	cpu->last_pause = env->lab.clock;
	if (++cpu->pauses > PAUSES_BEFORE_YIELD)
		g_thread_yield();
}

void helper_lab_access(CPUX86State *env, target_ulong address, uint32_t store)
{
	lab_cache_access(env->lab.cpu, address, store);
}

void lab_unwind(CPUX86State *env, int instructions)
{
	env->lab.clock -= instructions;
	forget_last(env->lab.cpu);
}

bool lab_interrupt(CPUX86State *env, bool external)
{
	struct lab_cpu *cpu = env->lab.cpu;
	bool suppress = cpu->tx_depth && !external;

	cpu->now = env->lab.clock;
	retire_last(cpu);
	lab_settle(cpu);
	if (cpu->tx_depth)
		lab_rtm_abort(cpu, external ? EV_TX_INTERRUPTED : EV_TX_UNFRIENDLY, lab_ip(cpu), 0);
	write_due_records(cpu);
	if (suppress)
		return true;

	cpu->last = (struct lab_instruction){ .ip = lab_ip(cpu), .branch = LAB_FAR };
	env->lab.deadline = 0;
	return false;
}

/*
 * QEMU drops a page's translations before it stores to it, so another CPU can translate the old
 * byte in between. The kernel patches code by way of an INT3, and dies of one that outlives that.
 */
void helper_lab_breakpoint(CPUX86State *env)
{
	if (cpu_ldub_code(env, env->segs[R_CS].base + env->eip) == OPCODE_INT3)
		return;
	tb_flush(env_cpu(env));
	cpu_loop_exit(env_cpu(env));
}
