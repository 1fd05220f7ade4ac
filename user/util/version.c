// SPDX-License-Identifier: GPL-2.0
#include "util/version.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "util/message.h"

const char version[] = PMUSAMP_VERSION;

void answer_version(int argc, char *const *argv)
{
	if (argc != 2 || strcmp(argv[1], "--version") != 0)
		return;

	printf("%s (pmusamp) %s\n", program_invocation_short_name, version);
	exit(flush_standard_output(0));
}
