/* SPDX-License-Identifier: GPL-2.0 */
/* The CPUID leaves through which the guest reads named values from the model. */
#ifndef LAB_REPORT_H
#define LAB_REPORT_H

/* A name fills EAX, EBX, ECX and EDX, padded with zeros. It is empty past the last item. */
#define LAB_NAME_SIZE 16

/* ECX selects the item. A value comes back in EBX:EAX. */
enum lab_leaf {
	LAB_LEAF_SIGNATURE = 0x40001ab0, /* returns the name LAB_SIGNATURE */
	LAB_LEAF_STATISTIC_NAME,
	LAB_LEAF_STATISTIC_VALUE,
	LAB_LEAF_REGISTER_NAME,
	LAB_LEAF_REGISTER_VALUE,
};

#define LAB_SIGNATURE "pmusamp lab"

/* For registers, the upper half of ECX selects the CPU. */
#define LAB_CPU_SHIFT 16

#endif
