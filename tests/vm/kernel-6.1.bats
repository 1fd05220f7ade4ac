#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A slice of the suite on the oldest kernel: what depends on the kernel's own interfaces.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

setup_file() {
	LAB_KERNEL=6.1 machine_start --append 'spectre_v2=off retbleed=off'
}

@test "6.1: contexts" {
	needs pmu
	run -0 guest uname -r
	assert_output --regexp '^6\.1\.'
	guest pmurec -a -c 50021 -e cycles:t,cycles:s,cycles:i \
		kwork task 300 bh_disabled 300 softirq 300 hardirq 300
	assert_contexts cycles:
}

@test "6.1: branch stacks are cut at interrupts" {
	needs lbr
	guest pmurec -c 50021 -e cycles:t,cycles:s,cycles:i -j ind_call kwork nested 1200
	assert_stacks_cut
}

@test "6.1: call chains" {
	needs pmu
	guest pmurec -g -e cycles -c 50021 depth 20 10000000
	assert_chain depth bottom 20 descend 'main '
	guest pmurec -g -e cpu-clock kwork depth 3000
	assert_chain kwork kernel_bottom 9 kernel_descend 'test_depth_round run_job '
}

@test "6.1: short-lived processes resolve" {
	needs pmu
	assert_short_lives_resolve
}

@test "6.1: the module unloads" {
	guest rmmod pmusamp
	assert_refused 255 'not loaded' pmurec touch ran
}
