// SPDX-License-Identifier: GPL-2.0
/* aborter ABORTS: abort that many transactions, with about 2,000 instructions between them. */
#include <immintrin.h>

#include "workload.h"

int main(int argc, char **argv)
{
	unsigned long aborts = only_count(argc, argv, "ABORTS");

	while (aborts--) {
		if (_xbegin() == _XBEGIN_STARTED)
			_xabort(1);
		spin(1000);
	}
	return 0;
}
