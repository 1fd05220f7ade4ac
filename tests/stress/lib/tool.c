// SPDX-License-Identifier: GPL-2.0
#include "tool.h"

#include <fcntl.h>
#include <string.h>
#include <time.h>

#define MAX_CPUS     8
#define MAX_COUNTERS 32
#define SECOND	     (1000 * MILLISECOND)

unsigned long seeded_rounds(int argc, char **argv)
{
	if (argc < 3)
		errx(2, "the first arguments must be SEED and ROUNDS");
	srand48(parse_count(argv[1]));
	return parse_count(argv[2]);
}

uint64_t random_below(uint64_t limit)
{
	uint64_t high = (uint32_t)mrand48();

	return (high << 32 | (uint32_t)mrand48()) % limit;
}

bool one_in(unsigned int chances)
{
	return !random_below(chances);
}

uint64_t now_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

void sleep_ns(uint64_t duration)
{
	nanosleep(&(struct timespec){ duration / SECOND, duration % SECOND }, NULL);
}

long read_number(const char *path)
{
	int fd = open(path, O_RDONLY);
	char text[32] = "";

	if (fd < 0 || read(fd, text, sizeof(text) - 1) < 1)
		err(1, "%s", path);
	close(fd);
	return strtol(text, NULL, 0);
}

static void read_counters(uint64_t values[MAX_CPUS][MAX_COUNTERS])
{
	FILE *registers = fopen("/sys/kernel/debug/pmusamp_test/msrs", "r");
	unsigned int found[MAX_CPUS] = {};
	char line[100];

	if (!registers)
		err(1, "is pmusamp_test.ko loaded? msrs");
	while (fgets(line, sizeof(line), registers)) {
		unsigned long cpu = strtoul(line, NULL, 10);

		if (strstr(line, "COUNTER ") && cpu < MAX_CPUS && found[cpu] < MAX_COUNTERS)
			values[cpu][found[cpu]++] = strtoull(strrchr(line, ' '), NULL, 16);
	}
	fclose(registers);
}

bool watchdog_runs(void)
{
	uint64_t before[MAX_CPUS][MAX_COUNTERS] = {}, after[MAX_CPUS][MAX_COUNTERS] = {};
	long cpus = 0;

	if (read_number("/proc/sys/kernel/nmi_watchdog") != 1)
		return false;

	read_counters(before);
	read_counters(after);
	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		int advancing = 0;

		for (int i = 0; i < MAX_COUNTERS; i++)
			advancing += before[cpu][i] != after[cpu][i];
		cpus += advancing == 1;
	}
	return cpus == sysconf(_SC_NPROCESSORS_ONLN);
}
