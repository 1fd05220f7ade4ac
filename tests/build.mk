# SPDX-License-Identifier: GPL-2.0
# Workloads with known answers, and the kernel module that only tests load.

WORKLOADS := $(patsubst tests/workloads/%.c,$(BUILD)/bin/%,$(wildcard tests/workloads/*.c))

# Static, so that addresses are the same in every run and `nm` can name them all.
WORKLOAD_FLAGS := -O2 -g -D_GNU_SOURCE -pthread -static -fno-pie -fcf-protection=none \
		  -fno-omit-frame-pointer -fno-optimize-sibling-calls -Wl,--eh-frame-hdr

# From GCC 13 on, registering unwind tables adds 100,000 instructions to every known answer.
WORKLOAD_FLAGS += -Wl,--defsym=__register_frame_info=0,--defsym=__deregister_frame_info=0

# Without a C library, it needs no 32-bit packages.
$(BUILD)/bin/depth32: WORKLOAD_FLAGS += -m32 -ffreestanding -nostdlib -fno-stack-protector

# A program that loads a library, and the library.
$(BUILD)/bin/latecomer: WORKLOAD_FLAGS := -O2 -g -D_GNU_SOURCE
$(BUILD)/bin/plugin: WORKLOAD_FLAGS := -O2 -g -shared -fPIC

$(WORKLOADS): $(BUILD)/bin/%: tests/workloads/%.c $(wildcard tests/workloads/*.h) tests/build.mk
	@mkdir -p $(@D)
	$(CC) $(WARNINGS) $(WORKLOAD_FLAGS) -o $@ $<

test-programs: $(WORKLOADS)

test-module:
	$(call kbuild,$(MODULE_DIR)/test,$(wildcard tests/module/*))
