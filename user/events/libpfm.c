// SPDX-License-Identifier: GPL-2.0
/* libpfm4 is opened on demand: its 40,000 relocations would slow the start of every recording. */
#include "events/libpfm.h"

#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <stdlib.h>
#include <string.h>

#include "events/catalog.h"

#define LIBRARY "libpfm.so.4"

/* The selector, and the other registers that an event might need. */
#define MAX_CODES 8

static void *library;

#define CALL(function, ...) ((typeof(function) *)dlsym(library, #function))(__VA_ARGS__)

static bool open_library(void)
{
	if (!library)
		library = dlopen(LIBRARY, RTLD_LAZY);
	return library && CALL(pfm_initialize) == PFM_SUCCESS;
}

static bool is_core_pmu(pfm_pmu_t id, pfm_pmu_info_t *pmu)
{
	*pmu = (pfm_pmu_info_t){ .size = sizeof(*pmu) };
	return CALL(pfm_get_pmu_info, id, pmu) == PFM_SUCCESS && pmu->is_present &&
	       pmu->type == PFM_PMU_TYPE_CORE;
}

/* A newer library has more PMUs than our header's PFM_PMU_MAX, and calls only the rest invalid. */
static bool next_core_pmu(int *id, pfm_pmu_info_t *pmu)
{
	for (++*id; CALL(pfm_get_pmu_info, *id, &(pfm_pmu_info_t){}) != PFM_ERR_INVAL; ++*id)
		if (is_core_pmu(*id, pmu))
			return true;
	return false;
}

struct encoding {
	uint64_t selector;
	bool needs_register;
	int index;
};

static int encode(const char *text, struct encoding *encoding)
{
	uint64_t codes[MAX_CODES] = {};
	pfm_pmu_encode_arg_t request = {
		.codes = codes,
		.count = MAX_CODES,
		.size = sizeof(request),
	};
	int result = CALL(pfm_get_os_event_encoding, text, PFM_PLM0 | PFM_PLM3, PFM_OS_NONE,
			  &request);

	*encoding = (struct encoding){ codes[0], request.count > 1, request.idx };
	return result;
}

static bool describe(int index, pfm_event_info_t *info)
{
	*info = (pfm_event_info_t){ .size = sizeof(*info) };
	return CALL(pfm_get_event_info, index, PFM_OS_NONE, info) == PFM_SUCCESS;
}

const char *libpfm_encode(const char *text, uint64_t *selector)
{
	struct encoding encoding;
	pfm_event_info_t info;
	pfm_pmu_info_t pmu;
	int id = PFM_PMU_NONE;
	int result;

	if (!open_library())
		return "libpfm4 is not installed";
	if (!next_core_pmu(&id, &pmu))
		return "libpfm4 does not know this CPU; give perf's name to -e";

	result = encode(text, &encoding);
	if (result != PFM_SUCCESS)
		return CALL(pfm_strerror, result);
	if (!describe(encoding.index, &info) || !is_core_pmu(info.pmu, &pmu))
		return "it is not an event of the core's PMU";
	*selector = encoding.selector;
	return config_refusal(encoding.selector, encoding.needs_register);
}

/* Names are written as the vendors do, EVENT.MASK. What does not encode alone is left out. */
static void add_event(struct buffer *events, const pfm_pmu_info_t *pmu, const char *event_name,
		      const char *mask, const char *description)
{
	struct named_event event = { .description = description };
	struct encoding encoding;
	char text[256];

	snprintf(text, sizeof(text), "%s::%s%s%s", pmu->name, event_name, mask ? "." : "",
		 mask ?: "");
	if (encode(text, &encoding) != PFM_SUCCESS)
		return;
	named_event_encode(&event, BOTH_CORES, encoding.selector & ~CONFIG_CONTROL,
			   encoding.needs_register);
	event.name = strdup(text + strlen(pmu->name) + strlen("::"));
	if (event.name)
		buffer_put(events, &event, sizeof(event));
}

static void add_masks(struct buffer *events, const pfm_pmu_info_t *pmu,
		      const pfm_event_info_t *event)
{
	for (int i = 0; i < event->nattrs; i++) {
		pfm_event_attr_info_t attr = { .size = sizeof(attr) };
		int result = CALL(pfm_get_event_attr_info, event->idx, i, PFM_OS_NONE, &attr);

		if (result == PFM_SUCCESS && attr.type == PFM_ATTR_UMASK)
			add_event(events, pmu, event->name, attr.name, attr.desc);
	}
}

void libpfm_load(struct buffer *events)
{
	pfm_event_info_t event;
	pfm_pmu_info_t pmu;

	if (!open_library())
		return;
	for (int id = PFM_PMU_NONE; next_core_pmu(&id, &pmu);) {
		for (int i = pmu.first_event; describe(i, &event);
		     i = CALL(pfm_get_event_next, i)) {
			add_event(events, &pmu, event.name, NULL, event.desc);
			add_masks(events, &pmu, &event);
		}
	}
}
