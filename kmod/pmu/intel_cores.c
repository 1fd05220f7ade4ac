// SPDX-License-Identifier: GPL-2.0
/* All that we know by model number. */
#include <asm/processor.h>

#include "intel.h"

/* Off-core responses, front-end and load latency each need a register of their own. */
#define UNSUPPORTED 0x00
#define FIRST_FOUR  0x0f
#define ALL	    0xff

static const struct intel_limit skylake_limits[] = {
	{ 0xb7, 0xb7, 0, UNSUPPORTED }, { 0xbb, 0xbb, 0, UNSUPPORTED },
	{ 0xc6, 0xc6, 0, UNSUPPORTED }, { 0xcd, 0xcd, 0, UNSUPPORTED },
	{ 0xc0, 0xc0, 0x01, BIT(1) },	{ 0xd0, 0xd3, 0, FIRST_FOUR },
	{ 0x00, 0xff, 0, ALL },
};

static const struct intel_limit icelake_limits[] = {
	{ 0xb7, 0xb7, 0, UNSUPPORTED }, { 0xbb, 0xbb, 0, UNSUPPORTED },
	{ 0xc6, 0xc6, 0, UNSUPPORTED }, { 0xcd, 0xcd, 0, UNSUPPORTED },
	{ 0x2e, 0x2e, 0, ALL },		{ 0x3c, 0x3c, 0, ALL },
	{ 0xc0, 0xcf, 0, ALL },		{ 0x00, 0xff, 0, FIRST_FOUR },
};

static const struct intel_limit golden_cove_limits[] = {
	{ 0x2a, 0x2b, 0, UNSUPPORTED }, { 0xc6, 0xc6, 0, UNSUPPORTED },
	{ 0xcd, 0xcd, 0, UNSUPPORTED }, { 0x2e, 0x2e, 0, ALL },
	{ 0x3c, 0x3c, 0, ALL },		{ 0x00, 0x8f, 0, FIRST_FOUR },
	{ 0xa3, 0xa3, 0, FIRST_FOUR },	{ 0xa4, 0xa4, 0x04, BIT(0) },
	{ 0xa4, 0xa4, 0x08, BIT(0) },	{ 0xce, 0xce, 0, BIT(0) },
	{ 0xd0, 0xdf, 0, FIRST_FOUR },	{ 0x00, 0xff, 0, ALL },
};

static const struct intel_limit gracemont_limits[] = {
	{ 0xb7, 0xb7, 0, UNSUPPORTED },
	{ 0xd0, 0xd0, 0x05, UNSUPPORTED },
	{ 0x00, 0xff, 0, ALL },
};

/* On every core, the first four counters take nearly all events. */
static const struct intel_limit cautious_limits[] = {
	{ 0x2a, 0x2b, 0, UNSUPPORTED }, { 0xb7, 0xb7, 0, UNSUPPORTED },
	{ 0xbb, 0xbb, 0, UNSUPPORTED }, { 0xc6, 0xc6, 0, UNSUPPORTED },
	{ 0xcd, 0xcd, 0, UNSUPPORTED }, { 0x00, 0xff, 0, FIRST_FOUR },
};

static const struct intel_core skylake = { "skylake", skylake_limits, .has_lbr_stack = true };
static const struct intel_core icelake = { "icelake", icelake_limits, .has_lbr_stack = true };
static const struct intel_core sapphire_rapids = { "sapphirerapids", golden_cove_limits };
static const struct intel_core alder_lake = { "alderlake", golden_cove_limits };
static const struct intel_core gracemont = { "gracemont", gracemont_limits, .is_atom = true };
static const struct intel_core unknown = { "intel", cautious_limits };

static const struct intel_core *__init core_of_model(unsigned int model)
{
	switch (model) {
	case 0x4e: /* Skylake */
	case 0x5e:
	case 0x55: /* Skylake, Cascade Lake and Cooper Lake servers */
	case 0x8e: /* Kaby Lake, Coffee Lake */
	case 0x9e:
	case 0xa5 ... 0xa6: /* Comet Lake */
		return &skylake;
	case 0x6a: /* Ice Lake */
	case 0x6c:
	case 0x7d ... 0x7e:
	case 0x8c ... 0x8d: /* Tiger Lake */
	case 0xa7:	    /* Rocket Lake */
		return &icelake;
	case 0x8f:
	case 0xcf:	    /* Emerald Rapids */
	case 0xad ... 0xae: /* Granite Rapids */
		return &sapphire_rapids;
	case 0x97:
	case 0x9a:
	case 0xb7: /* Raptor Lake */
	case 0xba:
	case 0xbf:
	case 0xaa: /* Meteor Lake */
	case 0xac:
		return &alder_lake;
	case 0xbe: /* Alder Lake N */
	case 0xaf: /* Sierra Forest */
	case 0xb6: /* Grand Ridge */
		return &gracemont;
	case 0x1a: /* Nehalem */
	case 0x1e ... 0x1f:
	case 0x2e:
	case 0x25: /* Westmere */
	case 0x2c:
	case 0x2f:
		return NULL;
	default:
		return &unknown;
	}
}

void __init intel_identify_cores(void)
{
	intel.core = boot_cpu_data.x86 == 6 ? core_of_model(boot_cpu_data.x86_model) : &unknown;
	intel.efficiency_core = &gracemont;
}
