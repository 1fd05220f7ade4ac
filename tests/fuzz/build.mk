# SPDX-License-Identifier: GPL-2.0
# `make fuzzers` builds each tests/fuzz/NAME.c into $(BUILD)/fuzz/NAME. pmureport's unit tests,
# in tests/unit/report/, share the objects, so that its sources are instrumented only once.

FUZZ_SOURCES         := $(wildcard tests/fuzz/*.c)
FUZZERS              := $(FUZZ_SOURCES:tests/%.c=$(BUILD)/%)
REPORT_UNIT_SOURCES  := $(wildcard tests/unit/report/*.c)
REPORT_UNIT_TESTS    := $(patsubst tests/unit/report/%.c,$(BUILD)/unit/report_%, \
				   $(filter-out %/forgery.c,$(REPORT_UNIT_SOURCES)))

FUZZ_BUILD   := $(BUILD)$(if $(SANITIZE),/fuzzed)
FUZZ_CC      := $(if $(SANITIZE),clang $(SANITIZE) -fsanitize=fuzzer-no-link,$(CC))
FUZZ_MEMBERS := $(patsubst %.c,$(FUZZ_BUILD)/%.o,$(filter-out %/main.c,$(REPORT_SOURCES)) \
				$(REPORT_SHARED) user/perfdata/records.c)
FUZZ_TESTS   := $(patsubst %.c,$(FUZZ_BUILD)/%.o,$(FUZZ_SOURCES) $(REPORT_UNIT_SOURCES))

.PHONY: fuzzers
fuzzers: $(FUZZERS)
unit-tests: $(REPORT_UNIT_TESTS) $(FUZZ_TESTS)

$(if $(SANITIZE),$(FUZZ_MEMBERS)) $(FUZZ_TESTS): $(FUZZ_BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) -std=gnu11 -g $(USER_CPPFLAGS) $(REPORT_CPPFLAGS) -Itests/unit $(WARNINGS) \
		-Wno-unused-parameter -MMD -MP -c -o $@ $<

$(FUZZ_BUILD)/$(REPORT_FORMATS)/html.o: $(wildcard $(REPORT_FORMATS)/page.*)
$(FUZZ_BUILD)/$(REPORT_FORMATS)/pprof.o: $(PPROF_CODEC).h

$(FUZZERS): $(BUILD)/%: $(FUZZ_BUILD)/tests/%.o $(FUZZ_MEMBERS) $(PPROF_CODEC).o
	@mkdir -p $(@D)
	$(FUZZ_CC) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(REPORT_LDLIBS)

$(REPORT_UNIT_TESTS): $(BUILD)/unit/report_%: $(FUZZ_BUILD)/tests/unit/report/%.o \
		      $(FUZZ_BUILD)/tests/unit/report/forgery.o $(FUZZ_MEMBERS) $(PPROF_CODEC).o
	@mkdir -p $(@D)
	$(FUZZ_CC) $(LDFLAGS) -o $@ $^ $(REPORT_LDLIBS) -lcmocka

-include $(FUZZ_MEMBERS:.o=.d) $(FUZZ_TESTS:.o=.d)
