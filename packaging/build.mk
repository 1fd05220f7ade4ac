# SPDX-License-Identifier: GPL-2.0
# `make install` and `make deb`. docs/install.md is the manual.

PREFIX ?= /usr/local

DATA_DIR       := $(PREFIX)/share/pmusamp
COMPLETION_DIR := $(DESTDIR)$(PREFIX)/share/bash-completion/completions
PROGRAM_NAMES  := $(notdir $(PROGRAMS))
MAN_PAGES      := $(PROGRAM_NAMES:%=$(BUILD)/man/%.1)

# The programs hold the path of their event tables, so each prefix has a build of its own.
INSTALL_BUILD := $(BUILD)/prefix$(subst /,-,$(PREFIX))

summary_pmurec    := sample PMU events by task, softirq and hardirq context
summary_pmustat   := count PMU events by task, softirq and hardirq context
summary_pmureport := show what a perf.data recording holds

.PHONY: install install-tools install-module deb

$(BUILD)/man/%.1: docs/%.md
	@mkdir -p $(@D)
	sed -e '1s/.*/# NAME\n\n$* - $(summary_$*)\n\n# SYNOPSIS/' -e 's/^## \(.*\)/# \U\1/' \
		-e 's/\[\([^]]*\)\]([^)]*)/\1/g' $< >$(@:.1=.md)
	lowdown -s -tman --out-no-smarty -M title=$* -M section=1 -M source=pmusamp -o $@ $(@:.1=.md)

install: install-tools install-module

install-tools: $(MAN_PAGES)
	+$(MAKE) programs BUILD=$(INSTALL_BUILD) EVENT_TABLES=$(DATA_DIR)/event-tables
	install -D -t $(DESTDIR)$(PREFIX)/bin $(PROGRAM_NAMES:%=$(INSTALL_BUILD)/bin/%)
	install -D -m 644 -t $(DESTDIR)$(PREFIX)/share/man/man1 $(MAN_PAGES)
	install -D -m 644 packaging/completion.bash $(COMPLETION_DIR)/pmurec
	ln -sf pmurec $(COMPLETION_DIR)/pmustat
	ln -sf pmurec $(COMPLETION_DIR)/pmureport
	test ! -d $(EVENT_TABLES) || install -D -m 644 -t $(DESTDIR)$(DATA_DIR)/event-tables $(EVENT_TABLES)/*

install-module: module
	install -D -m 644 -t $(DESTDIR)/lib/modules/$(KERNEL_RELEASE)/updates $(MODULE_DIR)/pmusamp.ko
	$(if $(DESTDIR),,depmod $(KERNEL_RELEASE))

deb:
	scripts/setup build event-tables package
	rm -rf $(BUILD)/deb
	mkdir -p $(BUILD)/deb/source
	cp -r Kbuild Makefile README.md CHANGELOG.md docs include kmod packaging packaging/debian \
		scripts user $(BUILD)/deb/source
	cd $(BUILD)/deb/source && env -u MAKEFLAGS dpkg-buildpackage --build=binary --no-sign
	@ls $(BUILD)/deb/*.deb
