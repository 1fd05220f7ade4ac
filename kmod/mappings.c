// SPDX-License-Identifier: GPL-2.0
#include <linux/fs_struct.h>
#include <linux/mm.h>
#include <linux/mman.h>

#include "compat.h"
#include "hook.h"
#include "mappings.h"
#include "sampler.h"
#include "sideband.h"
#include "stream.h"
#include "target.h"

static struct kprobe mmap_probe;
static atomic_t modules_loaded;

/* The recorder's, only ever compared. Each mount namespace has mounts of its own. */
static struct path own_root;

/* The recorder reaches such a file through /proc/PID/root, and so has to hear of it soon. */
static void hurry_if_elsewhere(void)
{
	if (current->fs && !path_equal(&current->fs->root, &own_root))
		stream_wake();
}

/*
 * A kprobe that is neither ftrace's nor optimised yet is a breakpoint, which the kernel enters as
 * an NMI. It interrupts nothing that holds d_path()'s sequence locks, but lockdep cannot tell.
 */
static const char *path_of(struct file *file, char *buffer)
{
	int disguise = IS_ENABLED(CONFIG_LOCKDEP) && in_nmi() ? NMI_OFFSET : 0;
	const char *path;

	__preempt_count_sub(disguise);
	path = d_path(file_user_path(file), buffer, PATH_MAX - sizeof(u64));
	__preempt_count_add(disguise);
	return path;
}

static const char *describe_file(struct file *file, struct sideband_mapping *mapping, char *buffer)
{
	const struct inode *inode = file_user_inode(file);
	const char *path = path_of(file, buffer);

	mapping->major = MAJOR(inode->i_sb->s_dev);
	mapping->minor = MINOR(inode->i_sb->s_dev);
	mapping->inode = inode->i_ino;
	mapping->generation = inode->i_generation;
	return IS_ERR(path) ? "//toolong" : path;
}

/* By the names that perf's tools know. */
static const char *name_memory(struct vm_area_struct *vma)
{
	const struct mm_struct *mm = vma->vm_mm;
	const char *name = vma->vm_ops && vma->vm_ops->name ? vma->vm_ops->name(vma) : NULL;

	if (name)
		return name;
	if (vma->vm_start < mm->brk && vma->vm_end > mm->start_brk)
		return "[heap]";
	if (vma->vm_start <= mm->start_stack && vma->vm_end >= mm->start_stack)
		return "[stack]";
	return "//anon";
}

static void report_vma(struct sampler *sampler, struct vm_area_struct *vma)
{
	struct sideband_mapping mapping = {
		.start = vma->vm_start,
		.size = vma->vm_end - vma->vm_start,
		.offset = (u64)vma->vm_pgoff << PAGE_SHIFT,
		.protection = (vma->vm_flags & VM_READ ? PROT_READ : 0) |
			      (vma->vm_flags & VM_WRITE ? PROT_WRITE : 0) |
			      (vma->vm_flags & VM_EXEC ? PROT_EXEC : 0),
		.flags = (vma->vm_flags & VM_MAYSHARE ? MAP_SHARED : MAP_PRIVATE) |
			 (vma->vm_flags & VM_HUGETLB ? MAP_HUGETLB : 0),
	};
	const char *name = vma->vm_file ? describe_file(vma->vm_file, &mapping, sampler->path) :
					  name_memory(vma);

	sideband_user_mapping(&mapping, name);
	if (vma->vm_file && (vma->vm_flags & VM_EXEC))
		hurry_if_elsewhere();
}

/* The kernel calls perf_event_mmap() for every new or changed mapping, with or without perf. */
static int mapped(struct kprobe *probe, struct pt_regs *regs)
{
	struct vm_area_struct *vma = (void *)regs->di;
	struct sampler *sampler = this_sampler();

	if (sampler &&
	    ((vma->vm_flags & VM_EXEC) || (sampler->plan->flags & PMUSAMP_START_DATA_MAPS)) &&
	    target_is_described(sampler->plan, current))
		report_vma(sampler, vma);
	return 0;
}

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

int mappings_attach(struct refusal *refusal)
{
	int err;

	own_root = current->fs->root;
	err = probe_attach(&mmap_probe, "perf_event_mmap", mapped, refusal);
	return err ?: register_module_notifier(&module_notifier);
}

void mappings_detach(void)
{
	unregister_module_notifier(&module_notifier);
	probe_detach(&mmap_probe);
}

unsigned int mappings_module_generation(void)
{
	return 2 * atomic_read(&modules_loaded) + 1;
}

unsigned int mappings_list_modules(struct pmusamp_module *modules)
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

unsigned long mappings_missed(void)
{
	return READ_ONCE(mmap_probe.nmissed);
}
