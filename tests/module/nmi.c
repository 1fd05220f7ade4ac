// SPDX-License-Identifier: GPL-2.0
/* Sends NMIs that belong to nobody, and shows "SENT UNCLAIMED". */
#include <linux/delay.h>
#include <linux/smp.h>

#include <asm/apic.h>
#include <asm/nmi.h>

#include "jobs.h"

#define NMIS	    20
#define PATIENCE_US 100000

static atomic_t unclaimed;

static int count_unclaimed(unsigned int type, struct pt_regs *regs)
{
	atomic_inc(&unclaimed);
	return NMI_HANDLED;
}

static void send_nmi(void)
{
	int before = atomic_read(&unclaimed);

	local_irq_disable();
	apic->send_IPI(smp_processor_id(), NMI_VECTOR);
	for (int waited = 0; waited < PATIENCE_US && atomic_read(&unclaimed) == before; waited++)
		udelay(1);
	local_irq_enable();
}

int test_stray_nmis_show(struct seq_file *file, void *unused)
{
	int err = register_nmi_handler(NMI_UNKNOWN, count_unclaimed, 0, KBUILD_MODNAME);

	if (err)
		return err;
	atomic_set(&unclaimed, 0);
	for (int i = 0; i < NMIS; i++)
		send_nmi();
	unregister_nmi_handler(NMI_UNKNOWN, KBUILD_MODNAME);
	seq_printf(file, "%d %d\n", NMIS, atomic_read(&unclaimed));
	return 0;
}
