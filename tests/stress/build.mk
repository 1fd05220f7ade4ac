# SPDX-License-Identifier: GPL-2.0
# The stress tests' workloads, and the tools that drive and check them.

STRESS_WORKLOADS := $(patsubst tests/stress/workloads/%.c,$(BUILD)/bin/%, \
			       $(wildcard tests/stress/workloads/*.c))
STRESS_TOOLS     := $(patsubst tests/stress/tools/%.c,$(BUILD)/bin/%, \
			       $(wildcard tests/stress/tools/*.c))
STRESS_LIBRARY   := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/stress/lib/*.c))
STRESS_OBJECTS   := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/stress/*/*.c))
STRESS_HEADERS   := $(wildcard tests/stress/lib/*.h tests/workloads/*.h user/perfdata/format.h) \
		    include/uapi/pmusamp.h
STRESS_COMPILE    = $(CC) $(WARNINGS) -O2 -g -D_GNU_SOURCE -pthread \
		    -Iinclude -Iuser -Itests/workloads -Itests/stress/lib

$(STRESS_WORKLOADS): $(BUILD)/bin/%: tests/stress/workloads/%.c $(STRESS_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(WARNINGS) $(WORKLOAD_FLAGS) -Itests/workloads -o $@ $<

$(STRESS_OBJECTS): $(BUILD)/%.o: %.c $(STRESS_HEADERS)
	@mkdir -p $(@D)
	$(STRESS_COMPILE) -c -o $@ $<

$(STRESS_TOOLS): $(BUILD)/bin/%: $(BUILD)/tests/stress/tools/%.o $(STRESS_LIBRARY)
	@mkdir -p $(@D)
	$(CC) -pthread -o $@ $^ -lmnl

test-programs: $(STRESS_WORKLOADS) $(STRESS_TOOLS)
