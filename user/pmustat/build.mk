# SPDX-License-Identifier: GPL-2.0

STAT_LDLIBS   = $(shell pkg-config --libs json-c) -lm
STAT_SOURCES := $(wildcard user/pmustat/*.c)
STAT_OBJECTS := $(STAT_SOURCES:%.c=$(BUILD)/%.o)
STAT_SHARED  := $(filter-out $(BUILD)/user/perfdata/% $(BUILD)/user/pmurec/%,$(USER_OBJECTS))

PROGRAMS += $(BUILD)/bin/pmustat

$(BUILD)/bin/pmustat: $(STAT_OBJECTS) $(STAT_SHARED)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(USER_LDLIBS) $(STAT_LDLIBS)

-include $(STAT_OBJECTS:.o=.d)
