// SPDX-License-Identifier: GPL-2.0
/*
 * Applies the call-frame rules that libdw decodes. libdwfl could do that too, but it needs a
 * session for each address space and decodes the rules anew for every frame of every sample.
 */
#include "symbols/unwind.h"

#include <asm/perf_regs.h>
#include <dwarf.h>

enum {
	DWARF_BX = 3,
	DWARF_BP = 6,
	DWARF_SP,
	DWARF_R12 = 12,
	DWARF_IP = 16
};

#define BIT(number)  (1U << (number))
#define CALLEE_SAVED (BIT(DWARF_BX) | BIT(DWARF_BP) | 0xf << DWARF_R12)

#define OPERAND_STACK_SIZE 16

struct evaluation {
	const struct unwinder *unwinder;
	uint64_t frame_address;
	uint64_t operands[OPERAND_STACK_SIZE];
	size_t depth;
	bool failed;
};

bool unwind_begin(struct unwinder *unwinder, const struct sample *sample)
{
	static const uint8_t perf_numbers[UNWIND_REGISTERS] = {
		PERF_REG_X86_AX,  PERF_REG_X86_DX,  PERF_REG_X86_CX,  PERF_REG_X86_BX,
		PERF_REG_X86_SI,  PERF_REG_X86_DI,  PERF_REG_X86_BP,  PERF_REG_X86_SP,
		PERF_REG_X86_R8,  PERF_REG_X86_R9,  PERF_REG_X86_R10, PERF_REG_X86_R11,
		PERF_REG_X86_R12, PERF_REG_X86_R13, PERF_REG_X86_R14, PERF_REG_X86_R15,
		PERF_REG_X86_IP,
	};

	*unwinder = (struct unwinder){};
	for (size_t i = 0; i < UNWIND_REGISTERS; i++)
		if (registers_get(&sample->user_regs, perf_numbers[i], &unwinder->registers[i]))
			unwinder->known |= BIT(i);
	unwinder->address = unwinder->registers[DWARF_IP];
	unwinder->stack_start = unwinder->registers[DWARF_SP];

	/* A 32-bit program numbers its registers differently: it gets its first frame only. */
	if (sample->user_regs.abi == PERF_SAMPLE_REGS_ABI_64)
		unwinder->stack = sample->user_stack;
	return unwinder->known & BIT(DWARF_IP);
}

static void push(struct evaluation *evaluation, uint64_t value)
{
	if (evaluation->depth == OPERAND_STACK_SIZE)
		evaluation->failed = true;
	else
		evaluation->operands[evaluation->depth++] = value;
}

static uint64_t pop(struct evaluation *evaluation)
{
	evaluation->failed |= !evaluation->depth;
	return evaluation->depth ? evaluation->operands[--evaluation->depth] : 0;
}

static uint64_t read_register(struct evaluation *evaluation, uint64_t number)
{
	if (number < UNWIND_REGISTERS && evaluation->unwinder->known & BIT(number))
		return evaluation->unwinder->registers[number];
	evaluation->failed = true;
	return 0;
}

static uint64_t read_stack(struct evaluation *evaluation, uint64_t address)
{
	struct cursor stack = evaluation->unwinder->stack;
	uint64_t value;

	take_array(&stack, 1, address - evaluation->unwinder->stack_start);
	value = take_u64(&stack);
	evaluation->failed |= stack.overrun;
	return value;
}

static uint64_t combine(struct evaluation *evaluation, uint8_t operation)
{
	uint64_t right = pop(evaluation);
	uint64_t left = pop(evaluation);

	switch (operation) {
	case DW_OP_plus:
		return left + right;
	case DW_OP_minus:
		return left - right;
	case DW_OP_mul:
		return left * right;
	case DW_OP_and:
		return left & right;
	case DW_OP_shl:
		return left << (right & 63);
	case DW_OP_ge:
		return (int64_t)left >= (int64_t)right;
	default:
		evaluation->failed = true;
		return 0;
	}
}

/* The operations that compilers, PLTs and signal frames use. */
static uint64_t operate(struct evaluation *evaluation, const Dwarf_Op *op)
{
	switch (op->atom) {
	case DW_OP_call_frame_cfa:
		return evaluation->frame_address;
	case DW_OP_lit0 ... DW_OP_lit31:
		return op->atom - DW_OP_lit0;
	case DW_OP_const1u ... DW_OP_consts:
		return op->number;
	case DW_OP_breg0 ... DW_OP_breg31:
		return read_register(evaluation, op->atom - DW_OP_breg0) + op->number;
	case DW_OP_bregx:
		return read_register(evaluation, op->number) + op->number2;
	case DW_OP_regx:
		return read_register(evaluation, op->number);
	case DW_OP_plus_uconst:
		return pop(evaluation) + op->number;
	case DW_OP_deref:
		return read_stack(evaluation, pop(evaluation));
	case DW_OP_stack_value:
		return pop(evaluation);
	default:
		return combine(evaluation, op->atom);
	}
}

static uint64_t evaluate(struct evaluation *evaluation, const Dwarf_Op *ops, size_t count)
{
	evaluation->depth = 0;
	evaluation->failed = false;
	for (size_t i = 0; i < count; i++)
		push(evaluation, operate(evaluation, &ops[i]));
	return pop(evaluation);
}

/* The value that a register had in the caller. */
static bool restore(struct evaluation *evaluation, Dwarf_Frame *rules, int number, uint64_t *value)
{
	Dwarf_Op room[3], *ops;
	size_t count;

	if (dwarf_frame_register(rules, number, room, &ops, &count))
		return false;
	if (!count) {
		*value = evaluation->unwinder->registers[number];
		return evaluation->unwinder->known & CALLEE_SAVED & BIT(number);
	}
	*value = evaluate(evaluation, ops, count);
	if (ops[count - 1].atom != DW_OP_stack_value && ops[count - 1].atom != DW_OP_regx)
		*value = read_stack(evaluation, *value);
	return !evaluation->failed;
}

bool unwind_step(struct unwinder *unwinder, Dwarf_Frame *rules)
{
	struct evaluation evaluation = { .unwinder = unwinder };
	struct unwinder caller = *unwinder;
	bool interrupted;
	uint32_t wanted;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_frame_info(rules, NULL, NULL, &interrupted) != DWARF_IP ||
	    dwarf_frame_cfa(rules, &ops, &count))
		return false;
	evaluation.frame_address = evaluate(&evaluation, ops, count);
	if (evaluation.failed)
		return false;

	caller.registers[DWARF_SP] = evaluation.frame_address;
	caller.known = BIT(DWARF_SP);
	wanted = interrupted ? ~BIT(DWARF_SP) : CALLEE_SAVED | BIT(DWARF_IP);
	for (int i = 0; i < UNWIND_REGISTERS; i++)
		if (wanted & BIT(i) && restore(&evaluation, rules, i, &caller.registers[i]))
			caller.known |= BIT(i);

	if (!(caller.known & BIT(DWARF_IP)) || !caller.registers[DWARF_IP] ||
	    caller.registers[DWARF_SP] <= unwinder->registers[DWARF_SP])
		return false;
	caller.address = caller.registers[DWARF_IP] - !interrupted;
	*unwinder = caller;
	return true;
}
