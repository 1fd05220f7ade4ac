# SPDX-License-Identifier: GPL-2.0

USER_PACKAGES  := libnl-genl-3.0 libmnl libzstd libelf
USER_CPPFLAGS   = -D_GNU_SOURCE -Iuser -Iinclude \
		  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(USER_PACKAGES)))
USER_LDLIBS     = $(shell pkg-config --libs $(USER_PACKAGES))
USER_COMPILE    = $(CC) -std=gnu11 $(USER_CPPFLAGS) $(CPPFLAGS) $(CFLAGS) $(WARNINGS) -MMD -MP

LIBRARY_SOURCES := $(wildcard $(patsubst %,user/%/*.c,client events perfdata syntax util))
PMUREC_SOURCES  := $(wildcard user/pmurec/*.c)
USER_SOURCES    := $(LIBRARY_SOURCES) $(PMUREC_SOURCES)
USER_OBJECTS    := $(USER_SOURCES:%.c=$(BUILD)/%.o)

PROGRAMS := $(BUILD)/bin/pmurec

VERSION_FILE  := packaging/debian/changelog
USER_CPPFLAGS += -DPMUSAMP_VERSION='"$(shell sed -n '1s/.*(\(.*\)).*/\1/p' $(VERSION_FILE))"'
$(BUILD)/user/util/version.o: $(VERSION_FILE)

$(BUILD)/user/%.o: user/%.c
	@mkdir -p $(@D)
	$(USER_COMPILE) -c -o $@ $<

$(BUILD)/bin/pmurec: $(USER_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(USER_LDLIBS)

-include $(USER_OBJECTS:.o=.d)
-include user/events/build.mk
-include user/pmureport/build.mk
-include user/pmustat/build.mk
-include tests/unit/build.mk
