// SPDX-License-Identifier: GPL-2.0
/*
 * Restricted transactional memory. A transaction works on private copies of the cache lines that
 * it touches, and commits them while the other CPUs are stopped. It has a conflict when memory
 * no longer holds what it first saw there.
 */
#include "lab.h"
#include "exec/translation-block.h"

#define TSX_CTRL_DISABLE BIT(0)
#define TSX_CTRL_HIDE	 BIT(1)

#define MAX_NESTING 7
#define MAX_LINES   4096
/* Written lines must fit the first-level cache. */
#define L1_SETS 64
#define L1_WAYS 8

#define EAX_EXPLICIT   BIT(0)
#define EAX_RETRY      BIT(1)
#define EAX_CONFLICT   BIT(2)
#define EAX_CAPACITY   BIT(3)
#define EAX_NESTED     BIT(5)
#define EAX_CODE_SHIFT 24

#define PEBS_RTM	    BIT(1)
#define PEBS_SYNCHRONOUS    BIT(2)
#define PEBS_ASYNCHRONOUS   BIT(3)
#define PEBS_RETRY	    BIT(4)
#define PEBS_CONFLICT	    BIT(5)
#define PEBS_WRITE_CAPACITY BIT(6)
#define PEBS_READ_CAPACITY  BIT(7)

struct line {
	uint8_t *memory;
	uint8_t seen[LINE_SIZE];
	uint8_t copy[LINE_SIZE];
	bool written;
};

struct lab_transaction {
	uint64_t start_time, fallback;

	target_ulong regs[CPU_NB_REGS];
	target_ulong fault_address;
	uint32_t eflags;
	ZMMReg vectors[CPU_NB_REGS];
	float_status vector_status;

	GHashTable *by_memory;
	struct line lines[MAX_LINES];
	unsigned int line_count;
	uint8_t written_ways[L1_SETS];
	bool has_written;
};

static const struct abort_cause {
	uint64_t event;
	uint32_t eax, pebs;
} abort_causes[] = {
	{ EV_TX_EXPLICIT, EAX_EXPLICIT, PEBS_SYNCHRONOUS },
	{ EV_TX_CONFLICT, EAX_CONFLICT | EAX_RETRY,
	  PEBS_ASYNCHRONOUS | PEBS_CONFLICT | PEBS_RETRY },
	{ EV_TX_WRITE_CAPACITY, EAX_CAPACITY, PEBS_SYNCHRONOUS | PEBS_WRITE_CAPACITY },
	{ EV_TX_READ_CAPACITY, EAX_CAPACITY, PEBS_SYNCHRONOUS | PEBS_READ_CAPACITY },
	{ EV_TX_UNFRIENDLY, 0, PEBS_SYNCHRONOUS },
	{ EV_TX_INTERRUPTED, 0, PEBS_ASYNCHRONOUS },
};

bool lab_rtm_advertised(const struct lab_cpu *cpu)
{
	return cpu->model->tsx && !(cpu->pmu.tsx_ctrl & TSX_CTRL_HIDE);
}

void lab_rtm_add_registers(struct lab_cpu *cpu)
{
	lab_add_control(cpu, MSR_IA32_TSX_CTRL, &cpu->pmu.tsx_ctrl,
			TSX_CTRL_DISABLE | TSX_CTRL_HIDE, "tsx_ctrl");
	if (!cpu->tx) {
		cpu->tx = g_new0(struct lab_transaction, 1);
		cpu->tx->by_memory = g_hash_table_new(NULL, NULL);
	}
}

static bool has_changed(const struct line *line)
{
	return memcmp(line->memory, line->seen, LINE_SIZE) != 0;
}

static bool has_conflict(const struct lab_transaction *tx)
{
	for (unsigned int i = 0; i < tx->line_count; i++)
		if (has_changed(&tx->lines[i]))
			return true;
	return false;
}

static void begin(struct lab_cpu *cpu, uint64_t fallback)
{
	struct lab_transaction *tx = cpu->tx;
	CPUX86State *env = cpu->env;

	tx->start_time = cpu->now;
	tx->fallback = fallback;
	memcpy(tx->regs, env->regs, sizeof(tx->regs));
	memcpy(tx->vectors, env->xmm_regs, sizeof(tx->vectors));
	tx->vector_status = env->sse_status;
	tx->eflags = cpu_compute_eflags(env);
	tx->fault_address = env->cr[2];

	g_hash_table_remove_all(tx->by_memory);
	tx->line_count = 0;
	memset(tx->written_ways, 0, sizeof(tx->written_ways));
	tx->has_written = false;

	cpu->tx_depth = 1;
	cpu->last.events |= EV_TX_START;
	lab_plan(cpu);

	/* XBEGIN's own cycle is part of the transaction, but an abort doesn't take it back. */
	cpu->now++;
	lab_settle(cpu);
	for (unsigned int index = 0; index < MAX_GENERAL; index++)
		cpu->pmu.counters[index].checkpoint = cpu->pmu.counters[index].value;
}

static void end(struct lab_cpu *cpu)
{
	cpu->tx_cycles = cpu->now - cpu->tx->start_time;
	cpu->tx_depth = 0;
	lab_plan(cpu);
}

static void roll_back(struct lab_cpu *cpu)
{
	const struct lab_transaction *tx = cpu->tx;
	CPUX86State *env = cpu->env;

	env->eip = tx->fallback;
	memcpy(env->regs, tx->regs, sizeof(tx->regs));
	memcpy(env->xmm_regs, tx->vectors, sizeof(tx->vectors));
	env->sse_status = tx->vector_status;
	cpu_load_eflags(env, tx->eflags, RF_MASK);
	env->cr[2] = tx->fault_address;

	for (unsigned int index = 0; index < MAX_GENERAL; index++) {
		struct lab_counter *counter = &cpu->pmu.counters[index];

		if (counter->flags & SELECT_CHECKPOINT)
			counter->value = counter->checkpoint;
	}
}

/* Call between instructions, with the counters settled. @ip is where the abort is reported. */
void lab_rtm_abort(struct lab_cpu *cpu, uint64_t event, uint64_t ip, uint8_t code)
{
	const struct abort_cause *cause = abort_causes;
	uint32_t status;

	/* Silicon would have aborted as soon as the other CPU wrote. */
	if (has_conflict(cpu->tx)) {
		event = EV_TX_CONFLICT;
		code = 0;
	}
	while (cause->event != event)
		cause++;
	status = cause->eax | (uint32_t)code << EAX_CODE_SHIFT;
	if (cpu->tx_depth > 1)
		status |= EAX_NESTED;

	lab_lbr_abort(cpu, ip, cpu->tx->fallback);
	roll_back(cpu);
	cpu->env->regs[R_EAX] = status;
	end(cpu);
	cpu->last = (struct lab_instruction){ .ip = ip, .abort_flags = PEBS_RTM | cause->pebs };
	lab_count(cpu, event);
}

static G_NORETURN void abort_instruction(CPUX86State *env, uint64_t event, uint8_t code,
					 uintptr_t retaddr)
{
	struct lab_cpu *cpu = lab_enter_instruction(env);

	cpu_restore_state(env_cpu(env), retaddr);
	lab_rtm_abort(cpu, event, lab_ip(cpu), code);
	cpu_loop_exit_noexc(env_cpu(env));
}

static struct lab_cpu *enter_rtm_instruction(CPUX86State *env, uintptr_t retaddr)
{
	struct lab_cpu *cpu = lab_enter_instruction(env);

	if (!cpu->model->tsx)
		raise_exception_ra(env, EXCP06_ILLOP, retaddr);
	return cpu;
}

void helper_lab_xbegin(CPUX86State *env, target_ulong fallback)
{
	struct lab_cpu *cpu = enter_rtm_instruction(env, GETPC());

	if (cpu->pmu.tsx_ctrl & TSX_CTRL_DISABLE) {
		env->regs[R_EAX] = 0;
		env->eip = fallback;
		cpu_loop_exit_noexc(env_cpu(env));
	}
	if (cpu->tx_depth == MAX_NESTING)
		abort_instruction(env, EV_TX_UNFRIENDLY, 0, GETPC());
	if (cpu->tx_depth)
		cpu->tx_depth++;
	else
		begin(cpu, fallback);
}

void helper_lab_xend(CPUX86State *env)
{
	struct lab_cpu *cpu = enter_rtm_instruction(env, GETPC());
	const struct lab_transaction *tx = cpu->tx;
	CPUState *cs = env_cpu(env);

	if (!cpu->tx_depth)
		raise_exception_ra(env, EXCP0D_GPF, GETPC());
	if (cpu->tx_depth > 1) {
		cpu->tx_depth--;
		return;
	}
	/* QEMU stops the other CPUs and runs this instruction again. */
	if (tx->has_written && (cs->tcg_cflags & CF_PARALLEL) && !cpu_in_exclusive_context(cs))
		cpu_loop_exit_atomic(cs, GETPC());
	if (has_conflict(tx))
		abort_instruction(env, EV_TX_CONFLICT, 0, GETPC());

	for (unsigned int i = 0; i < tx->line_count; i++)
		if (tx->lines[i].written)
			memcpy(tx->lines[i].memory, tx->lines[i].copy, LINE_SIZE);
	cpu->last.events |= EV_TX_COMMIT;
	end(cpu);
}

void helper_lab_xabort(CPUX86State *env, uint32_t code)
{
	if (enter_rtm_instruction(env, GETPC())->tx_depth)
		abort_instruction(env, EV_TX_EXPLICIT, code, GETPC());
}

/* Returns the arithmetic flags. */
target_ulong helper_lab_xtest(CPUX86State *env)
{
	return enter_rtm_instruction(env, GETPC())->tx_depth ? 0 : CC_Z;
}

void helper_lab_tx_refuse(CPUX86State *env)
{
	abort_instruction(env, EV_TX_UNFRIENDLY, 0, GETPC());
}

static struct line *add_line(CPUX86State *env, uint8_t *memory, uintptr_t retaddr)
{
	struct lab_transaction *tx = env->lab.cpu->tx;
	struct line *line;

	if (tx->line_count == MAX_LINES)
		abort_instruction(env, EV_TX_READ_CAPACITY, 0, retaddr);
	line = &tx->lines[tx->line_count++];
	line->memory = memory;
	line->written = false;
	memcpy(line->seen, memory, LINE_SIZE);
	memcpy(line->copy, line->seen, LINE_SIZE);
	g_hash_table_insert(tx->by_memory, memory, line);
	return line;
}

/* Returns the transaction's own copy of the byte at @address, and of the rest of its line. */
static uint8_t *private_copy(CPUX86State *env, uint64_t address, MMUAccessType access,
			     uintptr_t retaddr)
{
	struct lab_transaction *tx = env->lab.cpu->tx;
	unsigned int offset = address % LINE_SIZE;
	uint8_t *memory = probe_access(env, address, 1, access, cpu_mmu_index(env_cpu(env), false),
				       retaddr);
	struct line *line;

	if (!memory)
		abort_instruction(env, EV_TX_UNFRIENDLY, 0, retaddr);
	line = g_hash_table_lookup(tx->by_memory, memory - offset);
	if (!line)
		line = add_line(env, memory - offset, retaddr);
	else if (has_changed(line))
		abort_instruction(env, EV_TX_CONFLICT, 0, retaddr);

	if (access == MMU_DATA_STORE && !line->written) {
		if (tx->written_ways[address / LINE_SIZE % L1_SETS]++ == L1_WAYS)
			abort_instruction(env, EV_TX_WRITE_CAPACITY, 0, retaddr);
		line->written = true;
		tx->has_written = true;
	}
	return line->copy + offset;
}

uint64_t helper_lab_tx_load(CPUX86State *env, target_ulong address, uint32_t op)
{
	unsigned int size = memop_size(op);
	uint8_t bytes[sizeof(uint64_t)];
	uint64_t value;

	for (unsigned int i = 0; i < size; i++)
		bytes[i] = *private_copy(env, address + i, MMU_DATA_LOAD, GETPC());
	value = (op & MO_BSWAP) == MO_BE ? ldn_be_p(bytes, size) : ldn_le_p(bytes, size);
	return op & MO_SIGN ? sextract64(value, 0, size * BITS_PER_BYTE) : value;
}

void helper_lab_tx_store(CPUX86State *env, target_ulong address, uint64_t value, uint32_t op)
{
	unsigned int size = memop_size(op);
	uint8_t bytes[sizeof(uint64_t)];

	if ((op & MO_BSWAP) == MO_BE)
		stn_be_p(bytes, size, value);
	else
		stn_le_p(bytes, size, value);
	for (unsigned int i = 0; i < size; i++)
		*private_copy(env, address + i, MMU_DATA_STORE, GETPC()) = bytes[i];
}
