# SPDX-License-Identifier: GPL-2.0
# Tools for use inside the lab.

# Static, so that starting it adds little to the counts that it prints.
$(BUILD)/bin/labstat: tests/lab/labstat.c tests/lab/model/report.h
	@mkdir -p $(@D)
	$(CC) $(WARNINGS) -O2 -static -o $@ $<

test-programs: $(BUILD)/bin/labstat
