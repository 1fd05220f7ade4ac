# SPDX-License-Identifier: GPL-2.0
# Programs that only the benchmarks need, built as the workloads are.

BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bin/%,$(wildcard tests/bench/*.c))

# With the mappings of an ordinary process.
$(BUILD)/bin/crowd: WORKLOAD_FLAGS := -O2 -D_GNU_SOURCE

$(BENCH_PROGRAMS): $(BUILD)/bin/%: tests/bench/%.c $(wildcard tests/workloads/*.h)
	@mkdir -p $(@D)
	$(CC) $(WARNINGS) $(WORKLOAD_FLAGS) -mrtm -Itests/workloads -o $@ $<

test-programs: $(BENCH_PROGRAMS)
