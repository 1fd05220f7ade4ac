/* SPDX-License-Identifier: GPL-2.0 */
/* What differs between kernels. Kbuild probes for each HAVE_ macro. */
#ifndef PMUSAMP_COMPAT_H
#define PMUSAMP_COMPAT_H

#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/module.h>

/* Older kernels have cpuid() and its kin in asm/processor.h, which every file gets. */
#ifdef HAVE_CPUID_EAX
#include <asm/cpuid/api.h>
#endif

#ifndef HAVE_FILE_USER_PATH
#define file_user_path(file) (&(file)->f_path)
#endif

#ifndef HAVE_FILE_USER_INODE
#define file_user_inode(file) file_inode(file)
#endif

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifdef HAVE_MOD_TEXT
#define module_text_start(mod) ((unsigned long)(mod)->mem[MOD_TEXT].base)
#define module_text_size(mod)  ((mod)->mem[MOD_TEXT].size)
#else
#define module_text_start(mod) ((unsigned long)(mod)->core_layout.base)
#define module_text_size(mod)  ((mod)->core_layout.text_size)
#endif

#endif
