// SPDX-License-Identifier: GPL-2.0
/* The commands of include/uapi/pmusamp.h: who may send them, and what they may hold. */
#include <linux/capability.h>
#include <linux/module.h>
#include <net/genetlink.h>

#include "decode.h"
#include "modules.h"
#include "netlink.h"
#include "session.h"
#include "symbols.h"

#define MAX_REPLY (PMUSAMP_MAX_MODULES * sizeof(struct pmusamp_module) + GENLMSG_DEFAULT_SIZE)

#define U32_ARRAY(count) { .type = NLA_BINARY, .len = (count) * sizeof(u32) }

static const struct nla_policy event_policy[PMUSAMP_EVENT_A_MAX + 1] = {
	[PMUSAMP_EVENT_A_TYPE] = { .type = NLA_U32 },
	[PMUSAMP_EVENT_A_CONFIG] = { .type = NLA_U64 },
	[PMUSAMP_EVENT_A_PERIOD] = { .type = NLA_U64 },
	[PMUSAMP_EVENT_A_FREQUENCY] = { .type = NLA_U32 },
	[PMUSAMP_EVENT_A_LEVELS] = NLA_POLICY_MASK(NLA_U32, LEVELS_BOTH),
	[PMUSAMP_EVENT_A_CONTEXTS] = NLA_POLICY_MASK(NLA_U32, CONTEXTS_NAMED),
	[PMUSAMP_EVENT_A_PRECISE] = NLA_POLICY_MAX(NLA_U8, 3),
	[PMUSAMP_EVENT_A_FIELDS] = NLA_POLICY_MASK(NLA_U64, PMUSAMP_SAMPLE_OPTIONAL),
	[PMUSAMP_EVENT_A_BRANCHES] = NLA_POLICY_MASK(NLA_U64, PMUSAMP_BRANCH_KNOWN),
	[PMUSAMP_EVENT_A_REGS] = NLA_POLICY_MASK(NLA_U64, PMUSAMP_REGS_KNOWN),
	[PMUSAMP_EVENT_A_USER_REGS] = NLA_POLICY_MASK(NLA_U64, PMUSAMP_REGS_KNOWN),
	[PMUSAMP_EVENT_A_USER_STACK] = { .type = NLA_U32 },
	[PMUSAMP_EVENT_A_CGROUP] = { .type = NLA_U32 },
	[PMUSAMP_EVENT_A_CORES] = NLA_POLICY_MASK(NLA_U32, CORES_BOTH),
	[PMUSAMP_EVENT_A_EFFICIENCY_CONFIG] = { .type = NLA_U64 },
};

static const struct nla_policy start_policy[PMUSAMP_A_MAX + 1] = {
	[PMUSAMP_A_EVENT] = NLA_POLICY_NESTED(event_policy),
	[PMUSAMP_A_FLAGS] = NLA_POLICY_MASK(NLA_U32, PMUSAMP_START_KNOWN),
	[PMUSAMP_A_CPUS] = U32_ARRAY(PMUSAMP_MAX_CPUS / 32),
	[PMUSAMP_A_PIDS] = U32_ARRAY(PMUSAMP_MAX_TARGETS),
	[PMUSAMP_A_TIDS] = U32_ARRAY(PMUSAMP_MAX_TARGETS),
	[PMUSAMP_A_RING_PAGES] = NLA_POLICY_RANGE(NLA_U32, 1, PMUSAMP_MAX_RING_PAGES),
	[PMUSAMP_A_MAX_STACK] = NLA_POLICY_RANGE(NLA_U32, 1, PMUSAMP_MAX_STACK),
	[PMUSAMP_A_CLOCK] = { .type = NLA_U32 },
};

static struct genl_family family;

/* Not GENL_ADMIN_PERM, which means CAP_NET_ADMIN. */
static bool may_record(const struct sk_buff *skb)
{
	return netlink_capable(skb, CAP_PERFMON) || netlink_capable(skb, CAP_SYS_ADMIN);
}

static u32 u32_or(const struct nlattr *attribute, u32 absent)
{
	return attribute ? nla_get_u32(attribute) : absent;
}

static u64 u64_or_zero(const struct nlattr *attribute)
{
	return attribute ? nla_get_u64(attribute) : 0;
}

static int put_modules(struct sk_buff *reply)
{
	struct pmusamp_module *modules;
	int err;

	if (!symbols_are_visible())
		return 0;

	modules = kmalloc_array(PMUSAMP_MAX_MODULES, sizeof(*modules), GFP_KERNEL);
	if (!modules)
		return -ENOMEM;
	err = nla_put(reply, PMUSAMP_A_MODULES, modules_list(modules) * sizeof(*modules), modules);
	kfree(modules);
	return err;
}

static int put_info(struct sk_buff *reply, const struct sock *asker)
{
	u32 features = pmu.features | (decode_thunk_kinds() ? PMUSAMP_F_THUNKS : 0);

	if (pmu.missing ? nla_put_string(reply, PMUSAMP_A_PMU_MISSING, pmu.missing) :
			  nla_put_string(reply, PMUSAMP_A_PMU_NAME, pmu.name))
		return -EMSGSIZE;
	if (nla_put_u32(reply, PMUSAMP_A_FEATURES, features) ||
	    nla_put_u32(reply, PMUSAMP_A_GENERAL_COUNTERS, pmu.nr_general) ||
	    nla_put_u32(reply, PMUSAMP_A_FIXED_COUNTERS, pmu.nr_fixed) ||
	    nla_put_u32(reply, PMUSAMP_A_BRANCH_DEPTH, pmu.branch_depth))
		return -EMSGSIZE;
	return put_modules(reply);
}

static int put_counts(struct sk_buff *reply, const struct sock *asker)
{
	struct pmusamp_count *counts = kcalloc(PMUSAMP_MAX_EVENTS, sizeof(*counts), GFP_KERNEL);
	int result = counts ? session_read(asker, counts) : -ENOMEM;

	if (result > 0)
		result = nla_put(reply, PMUSAMP_A_COUNTS, result * sizeof(*counts), counts);
	kfree(counts);
	return result;
}

static int answer(struct sk_buff *skb, struct genl_info *info,
		  int (*put)(struct sk_buff *, const struct sock *))
{
	struct sk_buff *reply;
	void *header;
	int err;

	reply = genlmsg_new(MAX_REPLY, GFP_KERNEL);
	if (!reply)
		return -ENOMEM;

	header = genlmsg_put_reply(reply, info, &family, 0, info->genlhdr->cmd);
	err = header ? put(reply, NETLINK_CB(skb).sk) : -EMSGSIZE;
	if (err) {
		nlmsg_free(reply);
		return err;
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

static int do_info(struct sk_buff *skb, struct genl_info *info)
{
	return may_record(skb) ? answer(skb, info, put_info) : -EPERM;
}

static int do_read(struct sk_buff *skb, struct genl_info *info)
{
	return may_record(skb) ? answer(skb, info, put_counts) : -EPERM;
}

static int parse_event(struct plan *plan, const struct nlattr *nest, struct refusal *refusal)
{
	struct nlattr *attrs[PMUSAMP_EVENT_A_MAX + 1];
	struct event_request request;
	int err;

	err = nla_parse_nested(attrs, PMUSAMP_EVENT_A_MAX, nest, event_policy, NULL);
	if (err)
		return err;

	request = (struct event_request){
		.type = u32_or(attrs[PMUSAMP_EVENT_A_TYPE], PERF_TYPE_HARDWARE),
		.config = u64_or_zero(attrs[PMUSAMP_EVENT_A_CONFIG]),
		.period = u64_or_zero(attrs[PMUSAMP_EVENT_A_PERIOD]),
		.frequency = u32_or(attrs[PMUSAMP_EVENT_A_FREQUENCY], 0),
		.levels = u32_or(attrs[PMUSAMP_EVENT_A_LEVELS], 0),
		.contexts = u32_or(attrs[PMUSAMP_EVENT_A_CONTEXTS], 0),
		.fields = u64_or_zero(attrs[PMUSAMP_EVENT_A_FIELDS]),
		.branches = u64_or_zero(attrs[PMUSAMP_EVENT_A_BRANCHES]),
		.regs = u64_or_zero(attrs[PMUSAMP_EVENT_A_REGS]),
		.user_regs = u64_or_zero(attrs[PMUSAMP_EVENT_A_USER_REGS]),
		.user_stack = u32_or(attrs[PMUSAMP_EVENT_A_USER_STACK], 0),
		.cores = u32_or(attrs[PMUSAMP_EVENT_A_CORES], 0),
		.cgroup_fd = u32_or(attrs[PMUSAMP_EVENT_A_CGROUP], 0),
		.has_cgroup = attrs[PMUSAMP_EVENT_A_CGROUP],
	};
	request.efficiency_config = u64_or_zero(attrs[PMUSAMP_EVENT_A_EFFICIENCY_CONFIG] ?:
							attrs[PMUSAMP_EVENT_A_CONFIG]);
	if (attrs[PMUSAMP_EVENT_A_PRECISE])
		request.precise = nla_get_u8(attrs[PMUSAMP_EVENT_A_PRECISE]);
	return plan_add_event(plan, &request, refusal);
}

/* The event after @previous, or the first if that is NULL. */
static struct nlattr *next_event(const struct genl_info *info, const struct nlattr *previous)
{
	struct nlattr *attribute;
	int left;

	nlmsg_for_each_attr(attribute, info->nlhdr, GENL_HDRLEN, left)
		if (nla_type(attribute) == PMUSAMP_A_EVENT && (!previous || attribute > previous))
			return attribute;
	return NULL;
}

static int parse_events(struct plan *plan, const struct genl_info *info, struct refusal *refusal)
{
	struct nlattr *nest = NULL;

	while ((nest = next_event(info, nest))) {
		int err = parse_event(plan, nest, refusal);

		if (err) {
			refusal->event_id = plan->nr_events + 1;
			return err;
		}
	}
	return 0;
}

static int parse_array(const struct nlattr *attribute, const u32 **values, unsigned int *count,
		       struct refusal *refusal)
{
	if (!attribute)
		return 0;
	if (!nla_len(attribute) || nla_len(attribute) % sizeof(u32))
		return refuse(refusal, -EINVAL, "an array must hold one or more whole u32");

	*values = nla_data(attribute);
	*count = nla_len(attribute) / sizeof(u32);
	return 0;
}

static int parse_cpus(struct plan *plan, const struct nlattr *attribute, struct refusal *refusal)
{
	unsigned int nr_words = 0, cpu;
	const u32 *words;
	int err;

	err = parse_array(attribute, &words, &nr_words, refusal);
	if (err || !nr_words)
		return err;

	cpumask_clear(&plan->cpus);
	for (cpu = 0; cpu < 32 * nr_words; cpu++) {
		if (!(words[cpu / 32] & BIT(cpu % 32)))
			continue;
		if (cpu >= nr_cpu_ids || !cpu_possible(cpu))
			return refuse(refusal, -ERANGE, "one of the CPUs does not exist");
		cpumask_set_cpu(cpu, &plan->cpus);
	}
	return 0;
}

static int parse_start(struct plan *plan, struct target_list *list, const struct genl_info *info,
		       struct refusal *refusal)
{
	struct nlattr **attrs = info->attrs;
	int err;

	plan->flags = u32_or(attrs[PMUSAMP_A_FLAGS], 0);
	plan->ring_pages = u32_or(attrs[PMUSAMP_A_RING_PAGES], plan->ring_pages);
	plan->max_stack = u32_or(attrs[PMUSAMP_A_MAX_STACK], plan->max_stack);
	plan->per_task = attrs[PMUSAMP_A_PIDS] || attrs[PMUSAMP_A_TIDS];

	err = parse_array(attrs[PMUSAMP_A_PIDS], &list->pids, &list->nr_pids, refusal);
	if (!err)
		err = parse_array(attrs[PMUSAMP_A_TIDS], &list->tids, &list->nr_tids, refusal);
	if (!err)
		err = parse_cpus(plan, attrs[PMUSAMP_A_CPUS], refusal);
	if (!err)
		err = plan_set_clock(plan, u32_or(attrs[PMUSAMP_A_CLOCK], CLOCK_MONOTONIC),
				     refusal);
	if (!err)
		err = parse_events(plan, info, refusal);
	return err ?: plan_finish(plan, refusal);
}

static void explain(struct genl_info *info, const struct refusal *refusal)
{
	struct nlattr *culprit = NULL;
	unsigned int i;

	for (i = 0; i < refusal->event_id; i++)
		culprit = next_event(info, culprit);
	NL_SET_BAD_ATTR(info->extack, culprit);
	/* NL_SET_ERR_MSG() takes only a literal. These are literals too, passed up from below. */
	info->extack->_msg = refusal->why;
}

static int do_start(struct sk_buff *skb, struct genl_info *info)
{
	struct recipient owner = { NETLINK_CB(skb).sk, &family, info->snd_portid };
	struct target_list list = {};
	struct refusal refusal = {};
	struct plan *plan;
	int err;

	if (!may_record(skb))
		return -EPERM;

	plan = plan_create();
	if (!plan)
		return -ENOMEM;

	err = parse_start(plan, &list, info, &refusal);
	if (!err)
		err = session_start(plan, &list, &owner, &refusal);
	if (err) {
		explain(info, &refusal);
		plan_free(plan);
	}
	return err;
}

static int do_enable_or_disable(struct sk_buff *skb, struct genl_info *info)
{
	bool enabled = info->genlhdr->cmd == PMUSAMP_CMD_ENABLE;

	return may_record(skb) ? session_set_enabled(NETLINK_CB(skb).sk, enabled) : -EPERM;
}

static int do_stop(struct sk_buff *skb, struct genl_info *info)
{
	return may_record(skb) ? session_stop(NETLINK_CB(skb).sk) : -EPERM;
}

static const struct genl_ops commands[] = {
	{ .cmd = PMUSAMP_CMD_INFO, .doit = do_info },
	{ .cmd = PMUSAMP_CMD_START,
	  .doit = do_start,
	  .policy = start_policy,
	  .maxattr = PMUSAMP_A_MAX },
	{ .cmd = PMUSAMP_CMD_ENABLE, .doit = do_enable_or_disable },
	{ .cmd = PMUSAMP_CMD_DISABLE, .doit = do_enable_or_disable },
	{ .cmd = PMUSAMP_CMD_STOP, .doit = do_stop },
	{ .cmd = PMUSAMP_CMD_READ, .doit = do_read },
};

static struct genl_family family __ro_after_init = {
	.name = PMUSAMP_GENL_NAME,
	.version = PMUSAMP_GENL_VERSION,
	.ops = commands,
	.n_ops = ARRAY_SIZE(commands),
	.module = THIS_MODULE,
	.netnsok = true,
	.parallel_ops = true, /* or all of generic netlink would wait while a recording starts */
};

int __init netlink_init(void)
{
	return genl_register_family(&family);
}

void netlink_exit(void)
{
	genl_unregister_family(&family);
}
