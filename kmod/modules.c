// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "compat.h"
#include "modules.h"
#include "sideband.h"

static atomic_t modules_loaded;

static int module_event(struct notifier_block *block, unsigned long state, void *data)
{
	const struct module *module = data;
	char name[MODULE_NAME_LEN + 2];

	if (state != MODULE_STATE_COMING)
		return NOTIFY_DONE;

	atomic_inc(&modules_loaded);
	snprintf(name, sizeof(name), "[%s]", module->name);
	preempt_disable();
	sideband_kernel_mapping(module_text_start(module), module_text_size(module), name);
	preempt_enable();
	return NOTIFY_OK;
}

static struct notifier_block module_notifier = { .notifier_call = module_event };

int modules_attach(void)
{
	return register_module_notifier(&module_notifier);
}

void modules_detach(void)
{
	unregister_module_notifier(&module_notifier);
}

unsigned int modules_generation(void)
{
	return 2 * atomic_read(&modules_loaded) + 1;
}

unsigned int modules_list(struct pmusamp_module *modules)
{
	const struct module *module = THIS_MODULE;
	unsigned int count = 0;

	/* The list's head is not exported: go round from our own entry, and know it by its address. */
	rcu_read_lock();
	do {
		if ((unsigned long)module >= MODULES_VADDR && module->state == MODULE_STATE_LIVE)
			modules[count++] = (struct pmusamp_module){ module_text_start(module),
								    module_text_size(module) };
		module = list_entry_rcu(module->list.next, struct module, list);
	} while (module != THIS_MODULE && count < PMUSAMP_MAX_MODULES);
	rcu_read_unlock();
	return count;
}
