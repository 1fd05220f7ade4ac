// SPDX-License-Identifier: GPL-2.0
#include "pmurec/check_workload.h"

#include <linux/perf_event.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define TURNS_BETWEEN_LOOKS 100000

extern const char spin_loop[], spin_end[], branches_end[];
extern const char at_call[], at_ind_call[], at_jump[], at_ind_jump[], at_cond[], at_ret[],
	at_ind_ret[];
extern const char to_call[], to_ind_call[], to_jump[], to_ind_jump[], to_cond[], to_ret[],
	to_ind_ret[];

/*
 * No branch goes to the next instruction, which some CPUs would not record, and none follows an
 * instruction that it could fuse with. work_branches() leaves from outside the range checked.
 */
/* clang-format off */
asm(".pushsection .text\n"
    ".globl work_spin, work_branches, work_aborts\n"
    "work_spin:		movabs $" NUMBER(SPIN_R8) ", %r8\n"
    "spin_loop:		dec %rdi\n"
    "			jnz spin_loop\n"
    "spin_end:		ret\n"

    "work_branches:	nop\n"
    "			jmp to_cond\n"
    "to_call:		nop\n"
    "at_ret:		ret\n"
    "to_ind_call:	nop\n"
    "at_ind_ret:	ret\n"
    "to_cond:		nop\n"
    "at_call:		call to_call\n"
    "to_ret:		lea to_ind_call(%rip), %rax\n"
    "at_ind_call:	call *%rax\n"
    "to_ind_ret:	nop\n"
    "at_jump:		jmp to_jump\n"
    "			ud2\n"
    "to_jump:		lea to_ind_jump(%rip), %rax\n"
    "at_ind_jump:	jmp *%rax\n"
    "			ud2\n"
    "to_ind_jump:	dec %rdi\n"
    "			nop\n"
    "at_cond:		jnz to_cond\n"
    "branches_end:	ret\n"

    "work_aborts:	xbegin 1f\n"
    "			xabort $" NUMBER(ABORT_CODE) "\n"
    /* A pause, for one abort's interrupt to arrive before the next transaction. */
    "1:			mov $500, %eax\n"
    "2:			dec %eax\n"
    "			jnz 2b\n"
    "			dec %rdi\n"
    "			jnz work_aborts\n"
    "			ret\n"
    ".popsection\n");
/* clang-format on */

const struct known_branch known_branches[KNOWN_BRANCHES] = {
	{ at_call, to_call, PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_CALL },
	{ at_ret, to_ret, PERF_SAMPLE_BRANCH_ANY_RETURN },
	{ at_ind_call, to_ind_call, PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_IND_CALL },
	{ at_ind_ret, to_ind_ret, PERF_SAMPLE_BRANCH_ANY_RETURN },
	{ at_jump, to_jump, 0 },
	{ at_ind_jump, to_ind_jump, PERF_SAMPLE_BRANCH_IND_JUMP },
	{ at_cond, to_cond, PERF_SAMPLE_BRANCH_COND },
};

bool is_in_spin(uint64_t address)
{
	return address >= (uintptr_t)spin_loop && address < (uintptr_t)spin_end;
}

bool is_in_branches(uint64_t address)
{
	return address >= (uintptr_t)to_call && address < (uintptr_t)branches_end;
}

void work_spin_for(uint64_t nanoseconds)
{
	for (uint64_t end = monotonic_ns() + nanoseconds; monotonic_ns() < end;)
		work_spin(TURNS_BETWEEN_LOOKS);
}

static int connect_to_self(void)
{
	struct sockaddr_in self = { .sin_family = AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
	struct sockaddr *address = (struct sockaddr *)&self;
	socklen_t size = sizeof(self);
	int fd = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);

	if (fd < 0 || (!bind(fd, address, size) && !getsockname(fd, address, &size) &&
		       !connect(fd, address, size)))
		return fd;
	close(fd);
	return -1;
}

bool has_loopback(void)
{
	int fd = connect_to_self();

	return fd >= 0 && !close(fd);
}

void work_loopback(uint64_t nanoseconds)
{
	int fd = connect_to_self();
	char byte = 0;

	if (fd < 0)
		return;
	for (uint64_t end = monotonic_ns() + nanoseconds; monotonic_ns() < end;) {
		send(fd, &byte, sizeof(byte), 0);
		recv(fd, &byte, sizeof(byte), 0);
	}
	close(fd);
}
