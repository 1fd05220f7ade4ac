# SPDX-License-Identifier: GPL-2.0
# `make event-tables` adds perf's event names, from a kernel's source. Nothing else needs them.

EVENT_TABLES  ?= $(abspath $(BUILD))/event-tables
KERNEL_SOURCE ?=

USER_CPPFLAGS += -DEVENT_TABLES='"$(EVENT_TABLES)"'

.PHONY: event-tables
event-tables:
	scripts/event-tables $(EVENT_TABLES) $(KERNEL_SOURCE)
