# SPDX-License-Identifier: GPL-2.0
# `make unit-tests` builds each tests/unit/NAME.c into $(BUILD)/unit/NAME, under sanitizers.
# With SANITIZE= the tests share the programs' objects.

SANITIZE     := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_BUILD   := $(BUILD)$(if $(SANITIZE),/sanitized)
UNIT_SOURCES := $(wildcard tests/unit/*.c)
UNIT_TESTS   := $(UNIT_SOURCES:tests/unit/%.c=$(BUILD)/unit/%)
UNIT_OBJECTS := $(UNIT_SOURCES:%.c=$(UNIT_BUILD)/%.o)
UNIT_MEMBERS := $(patsubst %.c,$(UNIT_BUILD)/%.o,$(filter-out %/main.c,$(USER_SOURCES)))
STAT_MEMBERS := $(patsubst %.c,$(UNIT_BUILD)/%.o,$(filter-out %/main.c,$(STAT_SOURCES)))
UNIT_LIBRARY := $(UNIT_BUILD)/libuser.a

.PHONY: unit-tests
unit-tests: $(UNIT_TESTS)

$(BUILD)/sanitized/user/%.o: user/%.c
	@mkdir -p $(@D)
	$(USER_COMPILE) $(SANITIZE) -c -o $@ $<

$(UNIT_LIBRARY): $(UNIT_MEMBERS)
	$(RM) $@
	$(AR) rcs $@ $^

$(UNIT_OBJECTS): $(UNIT_BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(USER_COMPILE) $(SANITIZE) -Wno-unused-parameter -Ikmod -c -o $@ $<

$(UNIT_TESTS): $(BUILD)/unit/%: $(UNIT_BUILD)/tests/unit/%.o $(UNIT_LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $(LDFLAGS) -o $@ $(filter %.o,$^) $(UNIT_LIBRARY) $(USER_LDLIBS) -lcmocka

# Not in the library, where pmurec has functions of the same names.
$(BUILD)/unit/pmustat: $(STAT_MEMBERS)
$(BUILD)/unit/pmustat: USER_LDLIBS += $(STAT_LDLIBS)

-include $(UNIT_MEMBERS:.o=.d) $(STAT_MEMBERS:.o=.d) $(UNIT_OBJECTS:.o=.d)
-include tests/fuzz/build.mk
