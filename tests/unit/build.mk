# SPDX-License-Identifier: GPL-2.0
# `make unit-tests` builds each tests/unit/NAME.c into $(BUILD)/unit/NAME, under sanitizers.

SANITIZE     := -fsanitize=address,undefined -fno-sanitize-recover=all
UNIT_TESTS   := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
UNIT_OBJECTS := $(patsubst %.c,$(BUILD)/sanitized/%.o,$(filter-out %/main.c,$(USER_SOURCES)))
UNIT_LIBRARY := $(BUILD)/sanitized/libuser.a

.PHONY: unit-tests
unit-tests: $(UNIT_TESTS)

$(UNIT_OBJECTS): $(BUILD)/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(USER_COMPILE) $(SANITIZE) -O1 -c -o $@ $<

$(UNIT_LIBRARY): $(UNIT_OBJECTS)
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/unit/%: tests/unit/%.c $(UNIT_LIBRARY)
	@mkdir -p $(@D)
	$(USER_COMPILE) $(SANITIZE) -O1 -Wno-unused-parameter -Ikmod $(LDFLAGS) -o $@ $< \
		$(UNIT_LIBRARY) $(USER_LDLIBS) -lcmocka

-include $(UNIT_OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
