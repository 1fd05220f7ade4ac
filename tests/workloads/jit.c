// SPDX-License-Identifier: GPL-2.0
/* jit TURNS: spin in code made at run time, which /tmp/perf-PID.map names "jitted_loop". */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "workload.h"

/* 1: dec %rdi; jnz 1b; ret */
static const unsigned char loop[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 };

static void name_code(const void *code)
{
	char path[64];
	FILE *map;

	snprintf(path, sizeof(path), "/tmp/perf-%d.map", getpid());
	map = fopen(path, "wx");
	if (!map || fprintf(map, "%lx %zx jitted_loop\n", (unsigned long)code, sizeof(loop)) < 0 ||
	    fclose(map))
		err(1, "%s", path);
}

int main(int argc, char **argv)
{
	unsigned long turns = only_count(argc, argv, "TURNS");
	void *code = mmap(NULL, sizeof(loop), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			  -1, 0);

	if (code == MAP_FAILED)
		err(1, "mmap");
	memcpy(code, loop, sizeof(loop));
	if (mprotect(code, sizeof(loop), PROT_READ | PROT_EXEC))
		err(1, "mprotect");
	name_code(code);
	((void (*)(unsigned long))code)(turns);
	return 0;
}
