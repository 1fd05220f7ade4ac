// SPDX-License-Identifier: GPL-2.0
/* Any bytes as pmureport's arguments, separated by spaces. A refusal must say why. */
#include "pmureport/settings.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct settings settings;
	char *arguments = g_strndup((const char *)data, size);
	char *line = g_strconcat("pmureport ", arguments, NULL);
	char **argv = g_strsplit(line, " ", -1);
	struct error error = {};

	memset(&settings, 0, sizeof(settings));
	if (settings_parse(&settings, g_strv_length(argv), argv, &error) && !*error.text)
		abort();
	g_strfreev(argv);
	g_free(line);
	g_free(arguments);
	return 0;
}
