// SPDX-License-Identifier: GPL-2.0
/* latecomer LIBRARY TURNS: spin in main(), and only then load the library and spin in that. */
#include <dlfcn.h>

#include "workload.h"

int main(int argc, char **argv)
{
	void (*work)(unsigned long turns);
	void *library;

	if (argc != 3)
		errx(2, "usage: latecomer LIBRARY TURNS");
	spin(parse_count(argv[2]));

	library = dlopen(argv[1], RTLD_NOW);
	work = library ? dlsym(library, "plugin_work") : NULL;
	if (!work)
		errx(1, "%s", dlerror());
	work(parse_count(argv[2]));
	return dlclose(library);
}
