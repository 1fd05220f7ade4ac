# SPDX-License-Identifier: GPL-2.0
# `make` leaves ./pmusamp.ko, built for the running kernel, and the programs.

BUILD          ?= build
KERNEL_RELEASE ?= $(shell uname -r)
KDIR           ?= /lib/modules/$(KERNEL_RELEASE)/build
MODULE_DIR     ?= $(BUILD)/module

CFLAGS   ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wformat=2 \
	    $(if $(WERROR),-Werror)

.DELETE_ON_ERROR:
.PHONY: all module programs test-programs test-module clean

all: module programs
	cp -f $(MODULE_DIR)/pmusamp.ko $(PROGRAMS) .

# $(call kbuild,DIRECTORY,SOURCES): Kbuild writes beside its sources, so each
# kernel gets a tree of links to them. The tests' module may be building within it.
define kbuild
	@test -d $(KDIR) || { echo "No kernel headers in $(KDIR): install linux-headers-$(KERNEL_RELEASE), or set KDIR." >&2; exit 1; }
	@mkdir -p $1 && find $1 -ignore_readdir_race -xtype l -delete && cp -rsf $(abspath $2) $1
	+$(MAKE) -C $(KDIR) M=$(abspath $1) $(if $(WERROR),KCFLAGS=-Werror) modules
endef

module:
	$(call kbuild,$(MODULE_DIR),Kbuild kmod include)

-include user/build.mk tests/build.mk tests/lab/build.mk tests/bench/build.mk tests/stress/build.mk

include packaging/build.mk

programs: $(PROGRAMS)

clean:
	rm -rf $(BUILD) pmusamp.ko $(notdir $(PROGRAMS))
