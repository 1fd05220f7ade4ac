# SPDX-License-Identifier: GPL-2.0

obj-m := pmusamp.o

pmusamp-y := $(addprefix kmod/, \
	main.o netlink.o plan.o request.o session.o \
	stream.o message.o symbols.o ring.o \
	sampler.o cpus.o overflow.o clock.o precise.o throttle.o count.o \
	sample.o callchain.o unwind.o branch.o decode.o callstack.o \
	hook.o context.o target.o tasks.o vcpu.o mappings.o modules.o sideband.o \
	pmu/pmu.o pmu/amd.o pmu/amd_lbr.o \
	pmu/intel.o pmu/intel_cores.o pmu/intel_events.o pmu/intel_lbr.o pmu/intel_pebs.o)

ccflags-y := -I$(src)/include -I$(src)/kmod -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

# $(call have,WORD,HEADER) defines HAVE_WORD if the header has the word. Stable updates change
# APIs too, so version numbers would not tell.
have = $(if $(shell grep -lsw $1 $(srctree)/$2),-DHAVE_$(shell echo $1 | tr a-z A-Z))

pmusamp-apis := $(call have,file_user_path,include/linux/fs.h) \
		$(call have,file_user_inode,include/linux/fs.h) \
		$(call have,hrtimer_setup,include/linux/hrtimer.h) \
		$(call have,cpuid_eax,arch/x86/include/asm/cpuid/api.h) \
		$(call have,MOD_TEXT,include/linux/module.h)
ccflags-y += $(pmusamp-apis)

# A function tracer in the NMI would cost more than the handler, and be sampled by it.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
