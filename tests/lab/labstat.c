// SPDX-License-Identifier: GPL-2.0
/* Prints the PMU model's statistics, or its control registers, from inside the lab. */
#include <cpuid.h>
#include <err.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model/report.h"

union name {
	char text[LAB_NAME_SIZE + 1];
	unsigned int words[4];
};

static bool read_name(enum lab_leaf leaf, unsigned int item, union name *name)
{
	__cpuid_count(leaf, item, name->words[0], name->words[1], name->words[2], name->words[3]);
	name->text[LAB_NAME_SIZE] = '\0';
	return name->text[0];
}

static uint64_t read_value(enum lab_leaf leaf, unsigned int item)
{
	unsigned int eax, ebx, ecx, edx;

	__cpuid_count(leaf, item, eax, ebx, ecx, edx);
	return (uint64_t)ebx << 32 | eax;
}

static void print_statistics(void)
{
	union name name;

	for (unsigned int item = 0; read_name(LAB_LEAF_STATISTIC_NAME, item, &name); item++)
		printf("%s %" PRIu64 "\n", name.text, read_value(LAB_LEAF_STATISTIC_VALUE, item));
}

/* Returns false if there is no such CPU. */
static bool print_registers(unsigned int cpu)
{
	unsigned int first = cpu << LAB_CPU_SHIFT, item;
	union name name;

	for (item = first; read_name(LAB_LEAF_REGISTER_NAME, item, &name); item++)
		printf("cpu%u.%s 0x%" PRIx64 "\n", cpu, name.text,
		       read_value(LAB_LEAF_REGISTER_VALUE, item));
	return item != first;
}

int main(int argc, char **argv)
{
	bool registers = argc == 2 && strcmp(argv[1], "--registers") == 0;
	union name signature;
	unsigned int cpu = 0;

	if (argc > 1 && !registers)
		errx(2, "usage: labstat [--registers]");
	read_name(LAB_LEAF_SIGNATURE, 0, &signature);
	if (strcmp(signature.text, LAB_SIGNATURE) != 0)
		errx(EXIT_FAILURE, "this is not the lab's CPU; run me under scripts/lab");

	if (registers) {
		while (print_registers(cpu))
			cpu++;
	} else {
		print_statistics();
	}
	if (fflush(stdout))
		err(EXIT_FAILURE, "standard output");
	return EXIT_SUCCESS;
}
