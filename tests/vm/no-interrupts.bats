#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A hypervisor's PMU whose counters run but never interrupt.

load lib/harness

setup_file() {
	LAB_CPU=guest-no-pmi machine_start --cpu guest-no-pmi
}

@test "a recording fails and names the remedy, even when it is quiet or has a timer's samples" {
	run -255 guest pmurec -q spin 1000000
	assert_output --regexp 'never interrupt.*cpu-clock'
	run -255 guest pmurec -e cycles,cpu-clock spin 10000000
	assert_output --partial 'never interrupt'
	run -0 guest pmurec -e cpu-clock spin 1000000
}

@test "--check says so too, and proves what the timer can do" {
	run -1 guest pmurec --check
	assert_line --regexp '^FAILED +overflow interrupts .*never interrupt.*cpu-clock'
	assert_line --regexp '^ok +softirq context'
	assert_line --regexp '^3 ok, 0 missing, 1 failed'
}
