// SPDX-License-Identifier: GPL-2.0
/*
 * Kernel call chains. The kernel's ORC unwinder searches its tables at every frame, which is most
 * of what a chain costs, and does not export them. So we learn each return address's rule from
 * it, once, and leave to it every frame that is not a plain call within one stack.
 */
#include <linux/hash.h>
#include <linux/sched/task_stack.h>
#include <asm/unwind.h>

#include "modules.h"
#include "unwind.h"

#ifdef CONFIG_UNWINDER_ORC

#define PROBE_BP_WORD (UNWIND_PROBE_WORDS / 2)

static __always_inline struct unwind_rule *rule_for(struct rule_cache *cache, unsigned long address)
{
	return &cache->rules[hash_32(address, UNWIND_CACHE_BITS)];
}

static __always_inline bool is_rule_for(const struct unwind_rule *rule, unsigned long address)
{
	return (long)(s32)rule->address == address;
}

/* In a function that made a call, rather than one that an interrupt or exception stopped. */
static bool is_plain(struct unwind_state *state)
{
	return !unwind_done(state) && !state->error && !state->signal && !state->regs;
}

/*
 * Has the kernel repeat the step from @before on a made-up stack, in which each word holds its
 * own index. Where it ends up shows the rule.
 */
static struct unwind_rule probe_rule(struct rule_cache *cache, const struct unwind_state *before)
{
	unsigned long *stack = cache->probe_stack, *bp = stack + PROBE_BP_WORD, *sp;
	struct unwind_rule rule = { .address = before->ip };
	struct unwind_state state = *before;

	state.stack_info.begin = stack;
	state.stack_info.end = stack + UNWIND_PROBE_WORDS;
	state.stack_info.next_sp = NULL;
	state.sp = (unsigned long)stack;
	state.bp = (unsigned long)bp;
	if (!unwind_next_frame(&state) || !is_plain(&state))
		return rule;

	sp = (unsigned long *)state.sp;
	if (sp <= stack || sp > stack + UNWIND_PROBE_WORDS || state.ip != sp - stack - 1)
		return rule;
	if (state.bp != (unsigned long)bp) {
		if (state.bp >= sp - stack)
			return rule;
		rule.bp_slot = sp - stack - state.bp;
	}
	rule.base_is_bp = sp > bp;
	rule.size = (void *)sp - (void *)(rule.base_is_bp ? bp : stack);
	return rule;
}

/* Whether the kernel's step, from @before to @after, is what @rule would have given. */
static bool is_confirmed(struct unwind_rule rule, const struct unwind_state *before,
			 const struct unwind_state *after)
{
	const unsigned long *sp = (unsigned long *)after->sp;

	return after->sp == (rule.base_is_bp ? before->bp : before->sp) + rule.size &&
	       after->bp == (rule.bp_slot ? READ_ONCE_NOCHECK(sp[-rule.bp_slot]) : before->bp);
}

static noinline void step_and_learn(struct rule_cache *cache, struct unwind_state *state)
{
	struct unwind_rule rule = { .address = state->ip };
	struct unwind_state before = *state;

	unwind_next_frame(state);
	if (!is_rule_for(&rule, before.ip))
		return;

	/* Only a step that is known to be harmless is tried on the made-up stack. */
	if (is_plain(state) && state->stack_info.begin == before.stack_info.begin &&
	    state->sp - before.sp < PROBE_BP_WORD * sizeof(long)) {
		rule = probe_rule(cache, &before);
		if (rule.size && !is_confirmed(rule, &before, state))
			rule.size = 0;
	}
	*rule_for(cache, before.ip) = rule;
}

/*
 * Follows known rules for as long as they lead to known return addresses. Any other may be a
 * tracer's trampoline, which only the kernel's own step can see through.
 */
static u64 *follow_rules(u64 *out, const u64 *end, struct unwind_state *state,
			 struct rule_cache *cache)
{
	unsigned long top = (unsigned long)state->stack_info.end;
	unsigned long sp = state->sp, bp = state->bp, ip = state->ip;
	const struct unwind_rule *rule = rule_for(cache, ip);

	if (sp < (unsigned long)state->stack_info.begin)
		return out;

	while (out < end && rule->size) {
		unsigned long *next = (unsigned long *)((rule->base_is_bp ? bp : sp) + rule->size);
		const struct unwind_rule *next_rule;
		unsigned long address;

		if ((unsigned long)next > top ||
		    (unsigned long)next < sp + max_t(u8, rule->bp_slot, 1) * sizeof(long))
			break;
		address = READ_ONCE_NOCHECK(next[-1]);
		next_rule = rule_for(cache, address);
		if (!address || !is_rule_for(next_rule, address))
			break;

		if (rule->bp_slot)
			bp = READ_ONCE_NOCHECK(next[-rule->bp_slot]);
		sp = (unsigned long)next;
		ip = address;
		rule = next_rule;
		*out++ = address;
	}

	state->sp = sp;
	state->bp = bp;
	state->ip = ip;
	return out;
}

static u64 *advance(u64 *out, const u64 *end, struct unwind_state *state, struct rule_cache *cache)
{
	const struct unwind_rule *rule = rule_for(cache, state->ip);

	/* Early in an interrupt's entry, registers that the next step needs may be lost. Do not warn. */
	if (state->regs && !state->full_regs)
		state->error = true;

	if (is_plain(state) && !is_rule_for(rule, state->ip)) {
		step_and_learn(cache, state);
		return out;
	}
	if (is_plain(state))
		out = follow_rules(out, end, state, cache);

	/* Above the entry code there are only user mode's registers. */
	if (is_plain(state) && state->sp == (unsigned long)task_pt_regs(current))
		state->stack_info.type = STACK_TYPE_UNKNOWN;
	else
		unwind_next_frame(state);
	return out;
}

/* A new module can put other code at an old address. */
static noinline void reset(struct rule_cache *cache, unsigned int generation)
{
	unsigned int i;

	cache->generation = generation;
	memset(cache->rules, 0, sizeof(cache->rules));
	for (i = 0; i < UNWIND_PROBE_WORDS; i++)
		cache->probe_stack[i] = i;
}

#else

static u64 *advance(u64 *out, const u64 *end, struct unwind_state *state, struct rule_cache *cache)
{
	unwind_next_frame(state);
	return out;
}

static void reset(struct rule_cache *cache, unsigned int generation)
{
}

#endif

u64 *unwind_kernel(u64 *out, const u64 *end, struct pt_regs *regs, struct rule_cache *cache)
{
	unsigned int generation = modules_generation();
	struct unwind_state state;

	if (unlikely(cache->generation != generation))
		reset(cache, generation);

	unwind_start(&state, current, regs, NULL);
	while (out < end) {
		unsigned long address = unwind_get_return_address(&state);

		if (!address)
			break;
		/* The frame-pointer unwinder starts at the interrupted instruction itself. */
		if (IS_ENABLED(CONFIG_UNWINDER_ORC) || address != regs->ip)
			*out++ = address;
		out = advance(out, end, &state, cache);
	}
	return out;
}
