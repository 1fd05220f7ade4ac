#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A machine without a PMU, as most cloud VMs are.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

setup_file() {
	LAB_CPU=none machine_start --cpu none
}

@test "the default event falls back to cpu-clock, and says so" {
	run -0 guest pmurec spin 100000000
	assert_output --regexp 'pmurec: .*cpu-clock'
	names >named
	assert_all '$2 ~ /^cpu-clock/' named
	assert_that "$(count '$3 == "spinner"' <named) >= 10"
}

@test "cpu-clock tells task from softirq, and calls hardirq not measurable" {
	run -0 guest pmurec -e cpu-clock:t,cpu-clock:s kwork task 10000 bh_disabled 10000 softirq 10000
	samples | symbolize | where '$7 ~ /_target_/' | awk '{ sub(/_target.*/, "", $7); print $7 "=" $6 }' >pairs
	assert_equal "$(distinct <pairs)" 'bh_disabled=cpu-clock:t softirq=cpu-clock:s task=cpu-clock:t'

	run -0 guest pmurec -e cpu-clock kwork hardirq 1000
	assert_output --regexp 'hardirq[^,]* not measurable'
}

@test "cpu-clock honours u and k" {
	guest pmurec -e cpu-clock:u,cpu-clock:k sh -c 'spin 100000000; kwork task 5000'
	samples >all
	assert_equal "$(where "\$7 ~ $KERNEL_ADDRESS" <all | column 6 | distinct)" cpu-clock:k
	assert_equal "$(where "\$7 !~ $KERNEL_ADDRESS" <all | column 6 | distinct)" cpu-clock:u
}

@test "cpu-clock has call chains" {
	guest pmurec -e cpu-clock -g depth 20 300000000
	assert_chain depth bottom 20 descend 'main '
	guest pmurec -e cpu-clock -g kwork depth 6000
	assert_chain kwork kernel_bottom 9 kernel_descend 'test_depth_round run_job '
}

@test "cpu-clock has registers" {
	guest pmurec -e cpu-clock:u -Ibx,r15 registers 100000000
	assert_that "$(samples perf.data iregs | count '/BX:0x202020202020202 R15:0xf0f0f0f0f0f0f0f/') >= 10"
}

@test "what the user named and the machine lacks is refused, each in its own words" {
	assert_refused 255 'PMU.*cpu-clock' pmurec -e cycles touch ran
	assert_refused 255 'branch' pmurec -j any touch ran
	assert_refused 255 'PMU.*cpu-clock' pmurec -e cycles:pp touch ran
}

@test "cpu-clock:i is refused, since a timer can't interrupt a hardirq" {
	assert_refused 129 'hardirq' pmurec -e cpu-clock:i touch ran
}

@test "pmustat counts time by context, and refuses hardware events" {
	run -0 guest pmustat kwork hardirq 1000
	assert_output --partial 'counting only time'
	assert_line --regexp 'msec +hardirq +[1-9][0-9]\.[0-9]+%'
	run -255 guest pmustat -e cycles true
	assert_output --partial 'needs a PMU'
}
