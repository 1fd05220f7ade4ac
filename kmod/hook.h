/* SPDX-License-Identifier: GPL-2.0 */
/* Attaching to tracepoints and functions by name: the kernel exports none that we need. */
#ifndef PMUSAMP_HOOK_H
#define PMUSAMP_HOOK_H

#include <linux/kprobes.h>

#include "refusal.h"

struct hook {
	const char *name;
	void *probe; /* nothing checks its prototype */
	bool optional;
	struct tracepoint *attached_to;
	void *data;
};

#define HOOK(tracepoint, function) { .name = (tracepoint), .probe = (function) }
#define HOOK_IF_PRESENT(tracepoint, function) \
	{ .name = (tracepoint), .probe = (function), .optional = true }

/* @hooks ends with an empty one. Detach them also after a failure. */
int hooks_attach(struct hook *hooks, const void *data, struct refusal *refusal);
/* Probes may still run until tracepoint_synchronize_unregister(). */
void hooks_detach(struct hook *hooks);

/* Calls @handler on entry to @function, with preemption off. */
int probe_attach(struct kprobe *probe, const char *function, kprobe_pre_handler_t handler,
		 struct refusal *refusal);
/* Does nothing to a probe that is not attached. */
void probe_detach(struct kprobe *probe);

#endif
