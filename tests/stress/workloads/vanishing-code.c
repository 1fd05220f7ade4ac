// SPDX-License-Identifier: GPL-2.0
/*
 * vanishing-code ROUNDS: call visited() from a page of code, unmap the page, and spin in
 * aftermath() while the call is still among the CPU's branch records.
 */
#include <string.h>
#include <sys/mman.h>

#include "workload.h"

#define PAGE 4096

static LANDMARK void visited(void)
{
	spin(1);
}

static LANDMARK void aftermath(void)
{
	spin(50000);
}

int main(int argc, char **argv)
{
	/* push %rax; call *%rdi; pop %rax; ret */
	static const unsigned char caller[] = { 0x50, 0xff, 0xd7, 0x58, 0xc3 };

	for (unsigned long rounds = only_count(argc, argv, "ROUNDS"); rounds; rounds--) {
		char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		void (*call)(void (*)(void));

		if (page == MAP_FAILED)
			err(1, "mmap");
		/* At the very end, so that reading a longest instruction would leave the page. */
		call = memcpy(page + PAGE - sizeof(caller), caller, sizeof(caller));
		call(visited);
		munmap(page, PAGE);
		aftermath();
	}
	return 0;
}
