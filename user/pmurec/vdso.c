// SPDX-License-Identifier: GPL-2.0
#include "pmurec/vdso.h"

#include "perfdata/running_kernel.h"

/* What a record has room for; the image takes two or three pages. */
#define VDSO_MAX_SIZE (60 << 10)

void vdso_describe(struct buffer *records)
{
	size_t size;
	const void *image = own_vdso(&size);

	if (size && size <= VDSO_MAX_SIZE)
		record_put_update(records, PERFDATA_UPDATE_VDSO, 1, image, size);
}
