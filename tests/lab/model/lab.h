/* SPDX-License-Identifier: GPL-2.0 */
/* The state of one CPU's PMU. Only that CPU's thread changes it. */
#ifndef LAB_LAB_H
#define LAB_LAB_H

#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "exec/helper-proto.h"
#include "tcg/helper-tcg.h"

#include "events.h"
#include "report.h"

#define MAX_GENERAL	     8
#define MAX_FIXED	     4
#define MAX_COUNTERS	     (MAX_GENERAL + MAX_FIXED)
#define COUNTER_WIDTH	     48
#define COUNTER_MASK	     MAKE_64BIT_MASK(0, COUNTER_WIDTH)
#define FIXED_SHIFT	     32 /* of the fixed counters' bits in the global registers */
#define MAX_LBR_DEPTH	     32
#define LINE_SIZE	     64
#define METRICS_ALL_RETIRING 0xff /* the top-down metrics of a CPU that never stalls */
#define NEVER		     UINT64_MAX

#define SELECT_USER	  BIT_ULL(16)
#define SELECT_KERNEL	  BIT_ULL(17)
#define SELECT_INTERRUPT  BIT_ULL(20)
#define SELECT_ANY_THREAD BIT_ULL(21)
#define SELECT_ENABLE	  BIT_ULL(22)
#define SELECT_INVERT	  BIT_ULL(23)
#define SELECT_IN_TX	  BIT_ULL(32)
#define SELECT_CHECKPOINT BIT_ULL(33)
#define SELECT_ADAPTIVE	  BIT_ULL(34)

#define STATUS_LBR_FROZEN      BIT_ULL(58)
#define STATUS_COUNTERS_FROZEN BIT_ULL(59)
#define STATUS_PEBS_BUFFER     BIT_ULL(62)

#define MSR_DEBUGCTL		 0x1d9
#define DEBUGCTL_LBR		 BIT_ULL(0)
#define DEBUGCTL_BLOCK_STEP	 BIT_ULL(1)
#define DEBUGCTL_FREEZE_LBR	 BIT_ULL(11)
#define DEBUGCTL_FREEZE_COUNTERS BIT_ULL(12)
#define DEBUGCTL_FREEZE_IN_SMM	 BIT_ULL(14)

struct lab_cpu;

struct lab_event_code {
	uint32_t code; /* unit mask in bits 15:8, event in 7:0 and, on AMD, 19:16 */
	uint64_t events;
	uint8_t only_on; /* the general counters that can count it; 0 for all */
};

struct lab_cpuid {
	uint32_t eax, ebx, ecx, edx;
};

struct lab_vendor {
	void (*add_registers)(struct lab_cpu *cpu);
	/* Derives each counter's settings from the control registers. */
	void (*configure)(struct lab_cpu *cpu);
	void (*cpuid)(struct lab_cpu *cpu, uint32_t leaf, uint32_t subleaf, struct lab_cpuid *out);
	bool pmi_masks_lvtpc;
};

struct lab_lbr_entry {
	uint64_t from, to, info;
};

/* What the branch records take in, whichever registers say so. */
struct lab_lbr_filter {
	bool user, kernel, call_stack, aborts;
	uint64_t branches; /* EV_BRANCH() of each kind */
};

struct lab_taken_branch {
	uint64_t from, to;
	enum lab_branch kind;
	bool mispredicted, abort;
};

struct lab_lbr_format {
	unsigned int depth;
	unsigned int number; /* in Intel's PERF_CAPABILITIES */
	void (*add_registers)(struct lab_cpu *cpu);
	struct lab_lbr_filter (*filter)(const struct lab_cpu *cpu);
	void (*record)(struct lab_cpu *cpu, const struct lab_taken_branch *branch);
};

struct lab_model {
	const char *name;
	const struct lab_vendor *vendor;
	const struct lab_event_code *event_codes[4]; /* each ends with an empty entry */
	unsigned int version, general, fixed;
	unsigned int extra_skid;
	bool never_interrupts;
	const struct lab_lbr_format *lbr;

	/* The rest is Intel's. */
	unsigned int pebs_format;
	bool tsx, metrics;
	bool split_latency; /* PEBS gives the instruction's latency and the cache's */
	uint64_t offcore_valid, frontend_valid;
	uint64_t arch_capabilities;
	uint8_t core_type;		    /* of a hybrid CPU */
	const struct lab_model *small_core; /* the odd-numbered CPUs */
};

struct lab_counter {
	uint64_t value, select;
	uint64_t bit;	     /* in the global registers */
	uint64_t checkpoint; /* the value when the transaction began */

	/* Set by the vendor's configure(). */
	uint64_t events; /* none while it is disabled */
	uint64_t flags;	 /* SELECT_* */
	bool precise;
};

/* Everything that a reset clears. */
struct lab_pmu {
	struct lab_counter counters[MAX_COUNTERS]; /* general, then fixed from MAX_GENERAL */
	uint64_t fixed_ctrl, global_ctrl, status, debugctl, tsx_ctrl;
	uint64_t offcore_response[2], frontend, metrics;

	uint64_t lbr_control, lbr_select, lbr_top, lbr_time;
	struct lab_lbr_filter lbr_filter;
	struct lab_lbr_entry lbr[MAX_LBR_DEPTH];

	uint64_t ds_area, pebs_enable, pebs_groups, latency_threshold;
	uint32_t pebs_due; /* counters that owe a record, by index */
	bool ds_faulted;
	uint64_t ds_fault_address;

	bool pmi_pending;
	uint64_t pmi_time;
};

/* The last instruction of the running block, until the next block starts. */
struct lab_instruction {
	uint64_t ip, next_ip;
	enum lab_branch branch;
	unsigned int compare_length;
	uint64_t events;
	uint64_t data_address, data_source, latency;
	uint64_t abort_flags; /* as PEBS reports them */
};

struct lab_predictor {
	uint8_t confidence[4096];
	uint64_t targets[1024];
	uint64_t returns[16];
	unsigned int history, depth;
};

struct lab_caches {
	uint64_t l1[512];
	uint64_t llc[8192];
};

enum lab_statistic {
	STAT_INSTRUCTIONS,
	STAT_REGISTER_READS,
	STAT_REGISTER_WRITES,
	STAT_APIC_WRITES,
	STAT_LVTPC_WRITES,
	STAT_OVERFLOWS,
	STAT_PMIS,
	STAT_PMIS_LOST,
	STAT_PEBS_RECORDS,
	STAT_PEBS_FAULTS,
	STAT_REGISTER_FAULTS,
	STAT_COUNT
};

struct lab_cpu {
	CPUX86State *env;
	const struct lab_model *model;

	uint64_t now;	  /* instructions retired */
	uint64_t settled; /* the time up to which cycle counters are current */
	struct lab_instruction last;

	/* Set by lab_plan(). */
	uint64_t horizon;  /* no instruction may run past this time before the next plan */
	uint64_t watched;  /* the events that some counter is counting */
	uint32_t counting; /* those counters, by index */
	bool user;
	bool tracing; /* every block reports */

	struct lab_pmu pmu;
	struct lab_transaction *tx;
	unsigned int tx_depth;
	uint32_t tx_cycles; /* of the last transaction */
	uint32_t skid_seed;
	uint64_t last_pause;
	unsigned int pauses; /* in the present spin loop */
	struct lab_predictor predictor;
	struct lab_caches caches;

	GHashTable *registers; /* struct lab_register by number */
	GPtrArray *controls;   /* those that have a name */
	uint64_t statistics[STAT_COUNT];
};

struct lab_register {
	uint32_t msr;
	uint64_t *value;   /* NULL: reads as zero, unless there is a read() */
	uint64_t valid;	   /* a write that sets another bit faults */
	uint64_t required; /* and so does one that clears any of these */
	bool read_only;
	bool address;	/* a write must be canonical */
	bool uncounted; /* not part of the PMU, so not in the statistics */
	uint64_t (*read)(struct lab_cpu *cpu, const struct lab_register *reg);
	void (*write)(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value);
	char name[LAB_NAME_SIZE];
};

/* amd.c */
extern const struct lab_vendor lab_amd;

/* cache.c */
void lab_cache_access(struct lab_cpu *cpu, uint64_t address, bool store);

/* counters.c */
uint64_t lab_selected_events(const struct lab_cpu *cpu, unsigned int index, uint32_t code);
void lab_configure(struct lab_cpu *cpu);
void lab_clear_status(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value);
void lab_set_status(struct lab_cpu *cpu, const struct lab_register *reg, uint64_t value);
void lab_count(struct lab_cpu *cpu, uint64_t events);
void lab_settle(struct lab_cpu *cpu);
void lab_plan(struct lab_cpu *cpu);
void lab_request_pmi(struct lab_cpu *cpu);
void lab_deliver_pmi(struct lab_cpu *cpu);
uint32_t lab_lvtpc(const struct lab_cpu *cpu);

/* intel.c */
extern const struct lab_vendor lab_intel;

/* lbr.c */
struct lab_lbr_entry *lab_lbr_entry(struct lab_cpu *cpu, unsigned int age);
void lab_lbr_push(struct lab_cpu *cpu, struct lab_lbr_entry entry);
void lab_lbr_add_by_age(struct lab_cpu *cpu, uint32_t msr, uint64_t *field, uint64_t valid);
bool lab_lbr_recording(const struct lab_cpu *cpu);
void lab_lbr_branch(struct lab_cpu *cpu, uint64_t target, bool mispredicted);
void lab_lbr_abort(struct lab_cpu *cpu, uint64_t from, uint64_t to);
void lab_lbr_freeze(struct lab_cpu *cpu);

/* lbr-formats.c */
extern const struct lab_lbr_format lab_haswell_lbr, lab_skylake_lbr, lab_architectural_lbr,
	lab_amd_lbr;

/* pebs.c */
void lab_pebs_add_registers(struct lab_cpu *cpu);
void lab_pebs_assist(struct lab_cpu *cpu);

/* predictor.c */
bool lab_mispredicted(struct lab_predictor *predictor, const struct lab_instruction *branch,
		      uint64_t target);

/* registers.c */
struct lab_register *lab_add_register(struct lab_cpu *cpu, uint32_t msr, uint64_t *value,
				      uint64_t valid);
G_GNUC_PRINTF(5, 6)
struct lab_register *lab_add_control(struct lab_cpu *cpu, uint32_t msr, uint64_t *value,
				     uint64_t valid, const char *name, ...);

/* rtm.c */
void lab_rtm_add_registers(struct lab_cpu *cpu);
bool lab_rtm_advertised(const struct lab_cpu *cpu);
void lab_rtm_abort(struct lab_cpu *cpu, uint64_t cause, uint64_t ip, uint8_t code);

static inline bool lab_in_user_mode(const struct lab_cpu *cpu)
{
	return cpu->env->hflags & HF_CPL_MASK;
}

static inline bool lab_has_adaptive_pebs(const struct lab_model *model)
{
	return model->pebs_format >= 4;
}

/* The bits of all its counters in the global registers. */
static inline uint64_t lab_counter_bits(const struct lab_model *model)
{
	return (BIT_ULL(model->general) - 1) | (BIT_ULL(model->fixed) - 1) << FIXED_SHIFT;
}

static inline uint64_t lab_ip(const struct lab_cpu *cpu)
{
	return cpu->env->eip;
}

/* Makes the next block start with a new plan. */
static inline void lab_need_plan(struct lab_cpu *cpu)
{
	cpu->horizon = 0;
	cpu->env->lab.deadline = 0;
}

/* For helpers: the instruction that is running, which ends its block, has not retired yet. */
static inline struct lab_cpu *lab_enter_instruction(CPUX86State *env)
{
	struct lab_cpu *cpu = env->lab.cpu;

	cpu->now = env->lab.clock - 1;
	lab_settle(cpu);
	return cpu;
}

#endif
