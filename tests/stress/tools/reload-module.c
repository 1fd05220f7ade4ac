// SPDX-License-Identifier: GPL-2.0
/*
 * reload-module SEED ROUNDS MODULE: load the module, record, and unload it, while a thread tries
 * to unload it from a random moment on. Prints how many rounds each side won.
 */
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/syscall.h>

#include "link.h"

#define TURNS 50000

static atomic_bool unloaded;
static unsigned long unloads_refused;

static void *unload(void *delay)
{
	sleep_ns(*(uint64_t *)delay);
	while (syscall(SYS_delete_module, PMUSAMP_GENL_NAME, O_NONBLOCK)) {
		if (errno != EWOULDBLOCK)
			err(1, "delete_module");
		unloads_refused++;
		sleep_ns(10 * MILLISECOND);
	}
	unloaded = true;
	return NULL;
}

/* Returns whether the recording got there first. */
static bool race(void)
{
	uint64_t unload_delay = random_below(2 * MILLISECOND);
	uint64_t start_delay = random_below(2 * MILLISECOND);
	bool rich = one_in(16), abandoned = one_in(4);
	uint32_t features = link_features();
	pthread_t unloader;
	struct link link;
	int error;

	link_open(&link);
	unloaded = false;
	unloader = start_thread(unload, &unload_delay);
	if (one_in(4))
		sleep_ns(start_delay);

	error = link_ask(&link, rich ? link_rich_start(&link, features) : link_plain_start(&link));
	if (error && error != ENOENT && error != ENODEV)
		errx(1, "START failed with error %d", error);
	if (!error && abandoned)
		link_command(&link, PMUSAMP_CMD_ENABLE);
	else if (!error && !link_record(&link, TURNS))
		errx(1, "a recording has no samples");
	if (!error && unloaded)
		errx(1, "the module was unloaded under a recording");

	link_close(&link);
	pthread_join(unloader, NULL);
	return !error;
}

int main(int argc, char **argv)
{
	unsigned long rounds = seeded_rounds(argc, argv), recorded = 0, forestalled = 0;
	int module = open(argv[3] ?: "", O_RDONLY);

	if (module < 0)
		err(1, "the module's file");
	while (recorded < rounds) {
		if (syscall(SYS_finit_module, module, "", 0))
			err(1, "finit_module");
		if (race())
			recorded++;
		else
			forestalled++;
	}
	printf("recorded %lu\nforestalled %lu\nunloads_refused %lu\n", recorded, forestalled,
	       unloads_refused);
	return 0;
}
