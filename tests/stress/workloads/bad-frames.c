// SPDX-License-Identifier: GPL-2.0
/* bad-frames TURNS: spin with each kind of bad frame pointer, in a function named after it. */
#include <stdint.h>
#include <sys/mman.h>

#include "workload.h"

#define PAGE	   4096
#define PAGE_WORDS (PAGE / sizeof(uintptr_t))

#define SPINNER(name)                                                            \
	static LANDMARK void frame_##name(uintptr_t frame, unsigned long turns)  \
	{                                                                        \
		asm volatile("xchg %1, %%rbp; 1: dec %0; jnz 1b; xchg %1, %%rbp" \
			     : "+c"(turns), "+d"(frame)                          \
			     :                                                   \
			     : "cc", "memory");                                  \
	}

SPINNER(cyclic)
SPINNER(garbage)
SPINNER(unmapped)
SPINNER(untouched)
SPINNER(straddling)
SPINNER(unaligned)
SPINNER(guard)
SPINNER(kernel)
SPINNER(noncanonical)

/* First in the register, and then saved in a sound frame whose return address is this function. */
static LANDMARK void both_ways(typeof(frame_cyclic) *spinner, uintptr_t frame, unsigned long turns)
{
	uintptr_t sound[2] = { frame, (uintptr_t)both_ways };

	spinner(frame, turns / 2);
	spinner((uintptr_t)sound, turns / 2);
}

int main(int argc, char **argv)
{
	unsigned long turns = only_count(argc, argv, "TURNS");
	uintptr_t cycle[2] = { (uintptr_t)cycle, (uintptr_t)main };
	/* Pages of garbage, of nothing, and of memory that would have to be faulted in. */
	uintptr_t *garbage = mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uintptr_t base = (uintptr_t)garbage;

	if (garbage == MAP_FAILED || munmap(garbage + PAGE_WORDS, PAGE))
		err(1, "mmap");
	for (size_t i = 0; i < PAGE_WORDS; i++)
		garbage[i] = i % 2 ? (uintptr_t)mrand48() : base + 16 * (i / 2 + 1) + (i > 40);

	both_ways(frame_cyclic, (uintptr_t)cycle, turns);
	both_ways(frame_garbage, base, turns);
	both_ways(frame_unmapped, base + PAGE, turns);
	both_ways(frame_untouched, base + 2 * PAGE, turns);
	both_ways(frame_straddling, base + PAGE - sizeof(uintptr_t), turns);
	both_ways(frame_unaligned, base + 1, turns);
	/* The last word below the non-canonical addresses. */
	both_ways(frame_guard, 0x7ffffffffff8, turns);
	/* The start of the CPU entry area, which is mapped at the same address in every boot. */
	both_ways(frame_kernel, 0xfffffe0000000000, turns);
	both_ways(frame_noncanonical, 0xdead000000000000, turns);
	return 0;
}
