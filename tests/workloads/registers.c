// SPDX-License-Identifier: GPL-2.0
/* registers TURNS: loop at the symbol known_registers with a known value in every register. */
#include "workload.h"

void hold_registers(unsigned long turns);

/* The nth register of the list holds 0x0101010101010101 times n. */
asm(".text\n"
    "hold_registers:\n"
    ".irp name, rbx, rbp, r12, r13, r14, r15, rdi\n"
    "	push %\\name\n"
    ".endr\n"
    ".set .Lvalue, 0\n"
    ".irp name, rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15\n"
    "	.set .Lvalue, .Lvalue + 0x0101010101010101\n"
    "	movabs $.Lvalue, %\\name\n"
    ".endr\n"
    "known_registers:\n"
    "	decq (%rsp)\n"
    "	jnz known_registers\n"
    "restore_registers:\n"
    ".irp name, rdi, r15, r14, r13, r12, rbp, rbx\n"
    "	pop %\\name\n"
    ".endr\n"
    "	ret\n");

int main(int argc, char **argv)
{
	hold_registers(only_count(argc, argv, "TURNS"));
	return 0;
}
