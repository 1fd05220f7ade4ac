#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A CPU with TSX, under a kernel that has turned it off, as Debian's does by default.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

setup_file() {
	machine_start --append 'tsx=off nmi_watchdog=0'
}

register_writes() {
	guest labstat | where '$1 == "register_writes"'
}

@test "what needs TSX is refused with the remedy, before any register is written" {
	needs tsx
	before=$(register_writes)
	assert_refused 255 'tsx=on' pmurec -e cpu/tx-abort/pp --transaction -W touch ran
	assert_refused 255 'tsx=on' pmurec -e cycles-t touch ran
	assert_refused 255 'tsx=on' pmurec -e cpu/event=0x3c,in_tx=1/ touch ran
	assert_refused 255 'tsx=on' pmurec -j abort_tx touch ran
	assert_equal "$(register_writes)" "$before"
}

@test "precise events work without TSX" {
	needs pebs
	guest pmurec -e cycles:upp -c 50021 spin 5000000
	assert_that "$(names | count '$3 == "spinner"') >= 50"
}
