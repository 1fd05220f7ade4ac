// SPDX-License-Identifier: GPL-2.0
/* RDMSR, WRMSR and RDPMC, which fault where silicon does. */
#include "lab.h"

#define RDPMC_METRICS BIT(29)
#define RDPMC_FIXED   BIT(30)

/* Where some CPU has PMU registers. QEMU would ignore an access to one that is missing. */
static const struct {
	uint32_t first, last;
} pmu_ranges[] = {
	{ 0x40, 0x47 },		    /* Core 2 LBR sources */
	{ 0x60, 0x67 },		    /* Core 2 LBR targets */
	{ 0xc1, 0xca },		    /* counters */
	{ 0x10f, 0x10f },	    /* TSX_FORCE_ABORT */
	{ 0x122, 0x122 },	    /* TSX_CTRL */
	{ 0x186, 0x197 },	    /* selectors */
	{ 0x1a6, 0x1a7 },	    /* off-core response */
	{ 0x1c8, 0x1c9 },	    /* LBR_SELECT, LBR_TOS */
	{ 0x309, 0x318 },	    /* fixed counters */
	{ 0x329, 0x329 },	    /* PERF_METRICS */
	{ 0x345, 0x345 },	    /* PERF_CAPABILITIES */
	{ 0x38d, 0x393 },	    /* global control and status */
	{ 0x3f1, 0x3f7 },	    /* PEBS */
	{ 0x4c1, 0x4cf },	    /* full-width counters */
	{ 0x600, 0x600 },	    /* DS_AREA */
	{ 0x680, 0x69f },	    /* LBR sources */
	{ 0x6c0, 0x6df },	    /* LBR targets */
	{ 0xdc0, 0xddf },	    /* LBR_INFO */
	{ 0x1200, 0x123f },	    /* architectural LBR_INFO */
	{ 0x14ce, 0x14cf },	    /* LBR_CTL, LBR_DEPTH */
	{ 0x1500, 0x163f },	    /* architectural LBR sources and targets */
	{ 0x1900, 0x19ff },	    /* version 6 counters */
	{ 0xc000010e, 0xc000010f }, /* AMD LBR control */
	{ 0xc0000300, 0xc0000303 }, /* AMD global control and status */
	{ 0xc0010000, 0xc0010007 }, /* AMD legacy counters */
	{ 0xc0010200, 0xc001021f }, /* AMD counters */
	{ 0xc0010300, 0xc001033f }, /* AMD LBR */
};

struct lab_register *lab_add_register(struct lab_cpu *cpu, uint32_t msr, uint64_t *value,
				      uint64_t valid)
{
	struct lab_register *reg = g_new(struct lab_register, 1);

	*reg = (struct lab_register){ .msr = msr, .value = value, .valid = valid };
	g_hash_table_insert(cpu->registers, GUINT_TO_POINTER(msr), reg);
	return reg;
}

/* A control register is one that a driver must put back, so labstat lists it. */
struct lab_register *lab_add_control(struct lab_cpu *cpu, uint32_t msr, uint64_t *value,
				     uint64_t valid, const char *name, ...)
{
	struct lab_register *reg = lab_add_register(cpu, msr, value, valid);
	va_list arguments;

	va_start(arguments, name);
	vsnprintf(reg->name, sizeof(reg->name), name, arguments);
	va_end(arguments);
	g_ptr_array_add(cpu->controls, reg);
	return reg;
}

static G_NORETURN void fault(struct lab_cpu *cpu, uintptr_t retaddr)
{
	cpu->statistics[STAT_REGISTER_FAULTS]++;
	raise_exception_ra(cpu->env, EXCP0D_GPF, retaddr);
}

static const struct lab_register *find_register(struct lab_cpu *cpu, uintptr_t retaddr)
{
	uint32_t msr = cpu->env->regs[R_ECX];
	const struct lab_register *reg = g_hash_table_lookup(cpu->registers, GUINT_TO_POINTER(msr));

	if (reg)
		return reg;
	for (size_t i = 0; i < ARRAY_SIZE(pmu_ranges); i++)
		if (msr >= pmu_ranges[i].first && msr <= pmu_ranges[i].last)
			fault(cpu, retaddr);
	return NULL;
}

static void return_value(CPUX86State *env, uint64_t value)
{
	env->regs[R_EAX] = (uint32_t)value;
	env->regs[R_EDX] = value >> 32;
}

bool lab_rdmsr(CPUX86State *env, uintptr_t retaddr)
{
	struct lab_cpu *cpu = lab_enter_instruction(env);
	const struct lab_register *reg = find_register(cpu, retaddr);

	if (!reg)
		return false;
	cpu->statistics[STAT_REGISTER_READS] += !reg->uncounted;
	if (reg->read)
		return_value(env, reg->read(cpu, reg));
	else
		return_value(env, reg->value ? *reg->value : 0);
	return true;
}

static bool accepts(const struct lab_register *reg, uint64_t value)
{
	if (reg->address && sextract64(value, 0, 48) != (int64_t)value)
		return false;
	return !reg->read_only && !(value & ~reg->valid) && !(reg->required & ~value);
}

bool lab_wrmsr(CPUX86State *env, uint64_t value, uintptr_t retaddr)
{
	struct lab_cpu *cpu = lab_enter_instruction(env);
	const struct lab_register *reg = find_register(cpu, retaddr);

	if (!reg)
		return false;
	if (!accepts(reg, value))
		fault(cpu, retaddr);
	cpu->statistics[STAT_REGISTER_WRITES] += !reg->uncounted;
	if (reg->write)
		reg->write(cpu, reg, value);
	else
		*reg->value = value;
	lab_configure(cpu);
	lab_plan(cpu);
	return true;
}

void helper_lab_rdpmc(CPUX86State *env)
{
	struct lab_cpu *cpu = lab_enter_instruction(env);
	bool metrics = cpu->model->metrics && (uint32_t)env->regs[R_ECX] == RDPMC_METRICS;
	bool fixed = env->regs[R_ECX] & RDPMC_FIXED;
	uint32_t number = env->regs[R_ECX] & ~RDPMC_FIXED;

	if (lab_in_user_mode(cpu) && !(env->cr[4] & CR4_PCE_MASK))
		fault(cpu, GETPC());
	if (!metrics && number >= (fixed ? cpu->model->fixed : cpu->model->general))
		fault(cpu, GETPC());
	cpu->statistics[STAT_REGISTER_READS]++;
	if (metrics)
		return_value(env, METRICS_ALL_RETIRING);
	else
		return_value(env, cpu->pmu.counters[fixed ? MAX_GENERAL + number : number].value);
}
