// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <net/sock.h>

#include "callstack.h"
#include "context.h"
#include "count.h"
#include "cpus.h"
#include "mappings.h"
#include "modules.h"
#include "overflow.h"
#include "session.h"
#include "stream.h"
#include "symbols.h"
#include "tasks.h"
#include "vcpu.h"

static DEFINE_MUTEX(session_lock);

static struct {
	struct plan *plan; /* NULL while there is no recording */
	struct recipient owner;
	bool stopped;
} session;

static int attach_hooks(const struct plan *plan, struct refusal *refusal)
{
	int err = tasks_attach(plan, refusal);

	if (!err && !plan_only_counts(plan))
		err = mappings_attach(refusal) ?: modules_attach();
	if (!err)
		err = vcpu_attach(plan, refusal);
	return err ?: context_attach(plan, refusal);
}

static void detach_hooks(void)
{
	context_detach();
	vcpu_detach();
	modules_detach();
	mappings_detach();
	tasks_detach();
}

static int alloc_tables(const struct plan *plan)
{
	int err = target_alloc(plan);

	if (!err)
		err = callstack_alloc(plan);
	return err ?: symbols_alloc(plan);
}

/* No hook or NMI handler may be running. */
static void free_memory(void)
{
	cpus_free();
	symbols_free();
	callstack_free();
	target_free();
}

static int start(const struct plan *plan, const struct target_list *list, struct refusal *refusal)
{
	int err;

	err = overflow_start(plan, refusal);
	if (err)
		return err;

	err = alloc_tables(plan);
	if (err)
		goto err_samplers;

	err = cpus_start(plan, refusal);
	if (err)
		goto err_samplers;

	err = attach_hooks(plan, refusal);
	if (err)
		goto err_hooks;

	err = target_add(plan, list, refusal);
	if (err)
		goto err_hooks;
	return 0;

err_hooks:
	cpus_stop();
	detach_hooks();
	stream_cancel();
err_samplers:
	/* The NMI handler looks at the samplers for as long as it is installed. */
	overflow_stop(plan);
	free_memory();
	return err;
}

static void stop(void)
{
	if (session.stopped)
		return;

	session.stopped = true;
	cpus_stop();
	overflow_stop(session.plan);
	detach_hooks();
}

int session_start(struct plan *plan, const struct target_list *list, const struct recipient *owner,
		  struct refusal *refusal)
{
	int err;

	mutex_lock(&session_lock);
	if (session.plan) {
		err = refuse(refusal, -EALREADY, "another recording is running");
		goto out;
	}

	/* Generic netlink keeps the code for one command, but lets an unload begin meanwhile. */
	if (!try_module_get(THIS_MODULE)) {
		err = refuse(refusal, -ENODEV, "the module is being unloaded");
		goto out;
	}

	err = start(plan, list, refusal);
	if (err) {
		module_put(THIS_MODULE);
		goto out;
	}

	sock_hold(owner->socket);
	session.plan = plan;
	session.owner = *owner;
	session.stopped = false;
out:
	mutex_unlock(&session_lock);
	return err;
}

static bool is_running_for(const struct sock *socket)
{
	return session.plan && session.owner.socket == socket && !session.stopped;
}

static void start_stream(void)
{
	if (!plan_only_counts(session.plan))
		stream_start(session.plan, &session.owner);
}

int session_set_enabled(const struct sock *socket, bool enabled)
{
	int err = -ENOENT;

	mutex_lock(&session_lock);
	if (is_running_for(socket)) {
		start_stream();
		cpus_set_enabled(enabled);
		err = 0;
	}
	mutex_unlock(&session_lock);
	return err;
}

int session_stop(const struct sock *socket)
{
	int err = -ENOENT;

	mutex_lock(&session_lock);
	if (is_running_for(socket)) {
		start_stream();
		stop();
		stream_finish();
		err = 0;
	}
	mutex_unlock(&session_lock);
	return err;
}

int session_read(const struct sock *socket, struct pmusamp_count *counts)
{
	int result = -ENOENT;

	mutex_lock(&session_lock);
	if (session.plan && session.owner.socket == socket && plan_only_counts(session.plan)) {
		count_read(counts);
		result = session.plan->nr_events;
	}
	mutex_unlock(&session_lock);
	return result;
}

static void end(void)
{
	stop();
	stream_cancel();
	free_memory();
	plan_free(session.plan);
	sock_put(session.owner.socket);
	session.plan = NULL;
	WRITE_ONCE(session.owner.port, 0);
	/* An unload waits in session_exit() until this notifier has returned. */
	module_put(THIS_MODULE);
}

static int socket_event(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *closed = data;

	/* Every netlink socket on the machine comes here, and must not wait for our lock. */
	if (event != NETLINK_URELEASE || closed->protocol != NETLINK_GENERIC ||
	    closed->portid != READ_ONCE(session.owner.port))
		return NOTIFY_DONE;

	/* The same port can be another socket's, in another namespace or at another time. */
	mutex_lock(&session_lock);
	if (session.plan && sock_flag(session.owner.socket, SOCK_DEAD))
		end();
	mutex_unlock(&session_lock);
	return NOTIFY_OK;
}

static struct notifier_block socket_notifier = { .notifier_call = socket_event };

int __init session_init(void)
{
	return netlink_register_notifier(&socket_notifier);
}

void session_exit(void)
{
	netlink_unregister_notifier(&socket_notifier);
}
