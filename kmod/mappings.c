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

int mappings_attach(struct refusal *refusal)
{
	own_root = current->fs->root;
	return probe_attach(&mmap_probe, "perf_event_mmap", mapped, refusal);
}

void mappings_detach(void)
{
	probe_detach(&mmap_probe);
}

unsigned long mappings_missed(void)
{
	return READ_ONCE(mmap_probe.nmissed);
}
