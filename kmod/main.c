// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>
#include <net/genetlink.h>
#include <uapi/pmusamp.h>

#include "netlink.h"
#include "pmu/pmu.h"
#include "session.h"

static int __init pmusamp_init(void)
{
	int err;

	/* There d_path() may sleep, which the probe that reports mappings must not. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT)) {
		pr_err("PREEMPT_RT kernels are not supported\n");
		return -EOPNOTSUPP;
	}

	pmu_probe();

	err = session_init();
	if (err)
		return err;

	err = netlink_init();
	if (err)
		goto err_netlink;
	return 0;

err_netlink:
	session_exit();
	return err;
}

static void __exit pmusamp_exit(void)
{
	netlink_exit();
	session_exit();
}

module_init(pmusamp_init);
module_exit(pmusamp_exit);

MODULE_DESCRIPTION("PMU sampling by task, softirq and hardirq context");
MODULE_LICENSE("GPL");
MODULE_ALIAS_GENL_FAMILY(PMUSAMP_GENL_NAME);
