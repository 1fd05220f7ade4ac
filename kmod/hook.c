// SPDX-License-Identifier: GPL-2.0
#include <linux/string.h>
#include <linux/tracepoint.h>

#include "hook.h"

struct search {
	const char *name;
	struct tracepoint *found;
};

static void compare_name(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!search->found && !strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

int hooks_attach(struct hook *hooks, const void *data, struct refusal *refusal)
{
	struct hook *hook;
	int err;

	for (hook = hooks; hook->name; hook++) {
		struct search search = { .name = hook->name };

		for_each_kernel_tracepoint(compare_name, &search);
		if (!search.found && hook->optional)
			continue;
		if (!search.found)
			return refuse(refusal, -EOPNOTSUPP,
				      "this kernel lacks a task or interrupt tracepoint");

		hook->data = (void *)data;
		err = tracepoint_probe_register(search.found, hook->probe, hook->data);
		if (err)
			return err;
		hook->attached_to = search.found;
	}
	return 0;
}

void hooks_detach(struct hook *hooks)
{
	struct hook *hook;

	for (hook = hooks; hook->name; hook++) {
		if (hook->attached_to)
			tracepoint_probe_unregister(hook->attached_to, hook->probe, hook->data);
		hook->attached_to = NULL;
	}
}

int probe_attach(struct kprobe *probe, const char *function, kprobe_pre_handler_t handler,
		 struct refusal *refusal)
{
	int err;

	*probe = (struct kprobe){ .symbol_name = function, .pre_handler = handler };
	err = register_kprobe(probe);
	if (!err)
		return 0;

	probe->pre_handler = NULL;
	if (err == -ENOMEM)
		return err;
	return refuse(refusal, -EOPNOTSUPP, "cannot attach a kprobe (is kernel.ftrace_enabled 0?)");
}

void probe_detach(struct kprobe *probe)
{
	if (probe->pre_handler)
		unregister_kprobe(probe);
	probe->pre_handler = NULL;
}
