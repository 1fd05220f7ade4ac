// SPDX-License-Identifier: GPL-2.0
/* The CPUs that the property lab-pmu can name, and their event codes. */
#include "lab.h"
#include "qemu/error-report.h"

static const struct lab_event_code architectural_codes[] = {
	{ 0x003c, EV_CYCLE },		      /* core cycles */
	{ 0x013c, EV_CYCLE },		      /* reference cycles */
	{ 0x00c0, EV_CYCLE },		      /* instructions */
	{ 0x4f2e, EV_L1_MISS },		      /* LLC references */
	{ 0x412e, EV_LLC_MISS },	      /* LLC misses */
	{ 0x00c4, EV_ANY_BRANCH },	      /* branches */
	{ 0x00c5, EV_MISSED(EV_ANY_BRANCH) }, /* branch misses */
	{}
};

static const struct lab_event_code skylake_codes[] = {
	{ 0x01c0, EV_CYCLE, BIT(1) }, /* INST_RETIRED.PREC_DIST */
	{ 0x01c2, EV_CYCLE },	      /* UOPS_RETIRED */
	{ 0x02c2, EV_CYCLE },
	{ 0x01c4, EV_CONDITIONAL }, /* BR_INST_RETIRED */
	{ 0x02c4, EV_CALL },
	{ 0x04c4, EV_ANY_BRANCH },
	{ 0x08c4, EV_RETURN },
	{ 0x10c4, EV_NOT_TAKEN },
	{ 0x20c4, EV_NEAR_TAKEN },
	{ 0x40c4, EV_FAR },
	{ 0x01c5, EV_MISSED(EV_CONDITIONAL) }, /* BR_MISP_RETIRED */
	{ 0x02c5, EV_MISSED(EV_CALL) },
	{ 0x04c5, EV_MISSED(EV_ANY_BRANCH) },
	{ 0x08c5, EV_MISSED(EV_RETURN) },
	{ 0x20c5, EV_MISSED(EV_NEAR_TAKEN) },
	{ 0x01cd, EV_SLOW_LOAD }, /* MEM_TRANS_RETIRED.LOAD_LATENCY */
	{ 0x81d0, EV_LOAD },	  /* MEM_INST_RETIRED */
	{ 0x82d0, EV_STORE },
	{}
};

static const struct lab_event_code rtm_codes[] = { { 0x01c9, EV_TX_START }, /* RTM_RETIRED */
						   { 0x02c9, EV_TX_COMMIT },
						   { 0x04c9, EV_TX_ABORT },
						   { 0x08c9, EV_TX_CONFLICT | EV_TX_CAPACITY },
						   { 0x20c9, EV_TX_UNFRIENDLY },
						   { 0x80c9, EV_TX_INTERRUPTED },
						   { 0x0154, EV_TX_CONFLICT }, /* TX_MEM */
						   { 0x0254, EV_TX_CAPACITY },
						   {} };

static const struct lab_model models[] = {
	{
		.name = "none",
		.vendor = &lab_intel,
	},
	{
		.name = "skylake",
		.vendor = &lab_intel,
		.event_codes = { architectural_codes, skylake_codes, rtm_codes },
		.version = 4,
		.general = 4,
		.fixed = 3,
		.lbr_depth = 32,
		.pebs_format = 3,
		.tsx = true,
	},
};

static const struct lab_model *find_model(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(models); i++)
		if (!g_strcmp0(models[i].name, name))
			return &models[i];
	error_report("-cpu needs lab-pmu=MODEL, as tests/lab/cpu-args prints it");
	exit(EXIT_FAILURE);
}

static struct lab_cpu *create_cpu(CPUX86State *env)
{
	struct lab_cpu *cpu = g_new0(struct lab_cpu, 1);

	cpu->env = env;
	cpu->model = find_model(env->lab.model_name);
	cpu->registers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	cpu->controls = g_ptr_array_new();
	return cpu;
}

void lab_reset(CPUX86State *env)
{
	struct lab_cpu *cpu = env->lab.cpu ?: create_cpu(env);

	env->lab.cpu = cpu;
	cpu->now = env->lab.clock;
	cpu->settled = cpu->now;
	cpu->last = (struct lab_instruction){};
	cpu->pmu = (struct lab_pmu){};
	cpu->tx_depth = 0;

	g_ptr_array_set_size(cpu->controls, 0);
	g_hash_table_remove_all(cpu->registers);
	cpu->model->vendor->add_registers(cpu);
	cpu->model->vendor->configure(cpu);
	lab_plan(cpu);
}
