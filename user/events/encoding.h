/* SPDX-License-Identifier: GPL-2.0 */
#ifndef EVENTS_ENCODING_H
#define EVENTS_ENCODING_H

#include "uapi/pmusamp.h"
#include "util/base.h"

/* Bits of a raw config. AMD has more event bits where Intel has the two for TSX. */
#define CONFIG_EVENT	  0xffULL
#define CONFIG_UMASK	  0xff00ULL
#define CONFIG_USER	  (1ULL << 16)
#define CONFIG_KERNEL	  (1ULL << 17)
#define CONFIG_EDGE	  (1ULL << 18)
#define CONFIG_ANY_THREAD (1ULL << 21)
#define CONFIG_INV	  (1ULL << 23)
#define CONFIG_CMASK	  0xff000000ULL
#define CONFIG_IN_TX	  (1ULL << 32)
#define CONFIG_IN_TX_CP	  (1ULL << 33)
#define CONFIG_TSX	  (CONFIG_IN_TX | CONFIG_IN_TX_CP)
#define CONFIG_AMD_EVENT  (CONFIG_EVENT | 0xfULL << 32)

/* The user, kernel, interrupt and enable bits: perf too ignores them in a raw config. */
#define CONFIG_CONTROL 0x530000ULL

#define BOTH_CORES (PMUSAMP_CORE_PERFORMANCE | PMUSAMP_CORE_EFFICIENCY)

#define NO_EXTRA_REGISTER "it needs a register beside the event selector"
#define NO_ANY_THREAD	  "it would count another hardware thread's work"

/* What a name stands for on this CPU. */
struct named_event {
	const char *name;
	const char *description;
	const char *refusal; /* why it cannot be used, if cores is 0 */
	uint32_t cores;	     /* PMUSAMP_CORE_*: those that have it */
	uint64_t performance_config;
	uint64_t efficiency_config;
};

static inline const char *core_name(uint32_t core)
{
	return core == PMUSAMP_CORE_EFFICIENCY ? "efficiency" : "performance";
}

static inline uint64_t config_field_max(uint64_t field)
{
	return UINT64_MAX >> __builtin_popcountll(~field);
}

/* Spreads the low bits of value over the field, which may have gaps. */
uint64_t config_field(uint64_t field, uint64_t value);

/* Why the module cannot count it, or NULL. */
const char *config_refusal(uint64_t config, bool needs_register);

/* Gives the event its config on these cores, unless that is refused. */
void named_event_encode(struct named_event *event, uint32_t cores, uint64_t config,
			bool needs_register);

#endif
