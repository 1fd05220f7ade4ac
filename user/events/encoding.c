// SPDX-License-Identifier: GPL-2.0
#include "events/encoding.h"

#include "events/cpu.h"

/* With event code 0, Intel's unit mask names a fixed counter, from 1. */
#define LAST_FIXED_EVENT 0x0300

uint64_t config_field(uint64_t field, uint64_t value)
{
	uint64_t bits = 0;

	for (; field; field &= field - 1, value >>= 1)
		if (value & 1)
			bits |= field & -field;
	return bits;
}

const char *config_refusal(uint64_t config, bool needs_register)
{
	if (needs_register)
		return NO_EXTRA_REGISTER ", as off-core, front-end and load-latency events do";
	if (config & CONFIG_ANY_THREAD)
		return NO_ANY_THREAD;
	if (!(config & CONFIG_EVENT) && (config & CONFIG_UMASK) > LAST_FIXED_EVENT &&
	    cpu_identity()->is_intel)
		return "it needs one of the top-down counters";
	return NULL;
}

void named_event_encode(struct named_event *event, uint32_t cores, uint64_t config,
			bool needs_register)
{
	const char *refusal = config_refusal(config, needs_register);

	if (refusal) {
		event->refusal = refusal;
		return;
	}
	event->cores |= cores;
	if (cores & PMUSAMP_CORE_PERFORMANCE)
		event->performance_config = config;
	if (cores & PMUSAMP_CORE_EFFICIENCY)
		event->efficiency_config = config;
}
