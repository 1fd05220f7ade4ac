// SPDX-License-Identifier: GPL-2.0
/*
 * branches ROUNDS: every kind of branch, each at a symbol site_* and going to a symbol to_*.
 * Every 64th round makes a system call, and no CPU can predict site_random.
 */
#include <sys/syscall.h>

#include "workload.h"

void every_branch(unsigned long rounds, long system_call);

/* The jumps over ud2 make sure that no target is simply the next instruction. */
asm(".text\n"
    "every_branch:	mov %rsi, %r8\n"
    "to_loop:		nop\n"
    "site_call:		call to_call\n"
    "to_ret:		lea to_ind_call(%rip), %r9\n"
    "site_ind_call:	call *%r9\n"
    "to_ind_ret:	nop\n"
    "site_zero_call:	call to_zero_call\n"
    "to_zero_call:	pop %rax\n"
    "site_jmp:		jmp to_jmp\n"
    "			ud2\n"
    "to_jmp:		lea to_ind_jmp(%rip), %rax\n"
    "site_ind_jmp:	jmp *%rax\n"
    "			ud2\n"
    "to_ind_jmp:	test $63, %dil\n"
    "site_cond:		jnz to_cond\n"
    "			mov %r8, %rax\n"
    "site_syscall:	syscall\n"
    "to_sysret:		nop\n"
    "to_cond:		lea 1(%r10, %r10, 4), %r10\n"
    "			test $0x40000000, %r10d\n"
    "site_random:	jz to_random\n"
    "not_taken:		nop\n"
    "to_random:		dec %rdi\n"
    "site_loop:		jnz to_loop\n"
    "leave_branches:	ret\n"
    "to_call:		nop\n"
    "site_ret:		ret\n"
    "to_ind_call:	nop\n"
    "site_ind_ret:	ret\n"
    "after_branches:	ud2\n");

int main(int argc, char **argv)
{
	every_branch(only_count(argc, argv, "ROUNDS"), SYS_getppid);
	return 0;
}
