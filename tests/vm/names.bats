#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Event names count what they should on the machine. tests/cli/events.bats has their codes.
# shellcheck disable=SC2016,SC2154 # Single quotes hold awk's code; the harness sets variables.

load lib/harness

setup_file() {
	"$root/tests/lab/build-event-tables"
	# shellcheck disable=SC2119 # The usual boot takes no options.
	machine_start
}

# assert_taken CPU OPTION...: the event counts the one taken branch of each turn of spin.
assert_taken() {
	guest pmurec -c 20011 "${@:2}" taskset -c "$1" spin 1000000
	assert_near "$(names | count '$3 == "spinner"')" 50 2
}

@test "taken-branches and the vendor's name count taken branches, on the first and last CPU" {
	local name=ex_ret_brn_tkn cpu

	needs pmu
	! has intel || name=br_inst_retired.NEAR_taken
	for cpu in 0 $(($(guest nproc) - 1)); do
		assert_taken "$cpu" -e taken-branches:u
		assert_taken "$cpu" -e "$name:ut"
	done
}

# libpfm4 would read :t as "any thread", which the module refuses, or on AMD not at all.
@test "--pfm-events takes libpfm4's names with our modifiers" {
	local name=RETIRED_TAKEN_BRANCH_INSTRUCTIONS

	needs pmu lab
	! has hybrid || skip "libpfm4 4.13 knows no hybrid CPU"
	! has intel || name=BR_INST_RETIRED:NEAR_TAKEN
	assert_taken 0 --pfm-events "$name:u:t"
}

@test "cpu_core and cpu_atom count only on their own cores" {
	needs hybrid
	guest pmurec -c 100003 -e cpu_core/instructions/u,cpu_atom/instructions/u \
		sh -c 'taskset -c 0 spin 2000000; taskset -c $(($(nproc) - 1)) spin 2000000'
	samples >all
	assert_that "$(count '$6 ~ /core/ && $4 == 0' <all) >= 39"
	assert_that "$(count '$6 ~ /atom/ && $4 > 0' <all) >= 39"
	assert_none '$6 ~ /atom/ && $4 == 0' all
	assert_none "\$6 ~ /core/ && \$4 == $(($(guest nproc) - 1))" all
}

@test "too many events are told how many fit, and that many do" {
	local fit events

	needs pmu
	events=$(printf 'branches/period=%d/,' {100001..100009})
	assert_refused 255 '[0-9] fit at once' pmurec -e "${events%,}" touch ran
	fit=$(grep -o '[0-9]* fit' <<<"$output" | column 1)
	guest pmurec -o fit.data -e "$(cut -d , -f "1-$fit" <<<"$events")" true
	assert_refused 255 'too many' pmurec -e "$(cut -d , -f "1-$((fit + 1))" <<<"$events")" touch ran
}
