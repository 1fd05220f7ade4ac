#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The emulated PMU, judged by Linux's own driver and perf's own test.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

@test "Linux's driver accepts the PMU" {
	needs lab pmu
	run -0 guest dmesg
	assert_line --regexp 'Performance Events: .* PMU driver'
	assert_line --partial 'NMI watchdog: Enabled'
	refute_output --regexp 'Broken PMU|Failed to access perfctr|unchecked MSR'
}

@test "perf counts a known number of instructions and branches" {
	needs pmu
	pmu=$(perf_pmu)
	guest taskset -c 0 perf stat -x ' ' -o counts \
		-e "$pmu/instructions/u,$pmu/branch-instructions,name=branches/u" spin 20000000
	assert_near "$(where '/instructions/' <counts | column 1)" 40000000 100000
	assert_near "$(where '/branches/' <counts | column 1)" 20000000 100000
}

@test "perf finds a known mix of indirect calls" {
	needs lbr
	guest perf_record -e cycles:u -c 100003 -j ind_call,u mix 20000
	branches reference.data | symbolize mix >calls
	assert_mix 2 calls
}

# Some versions of the script write to $TEMPDIR, and split their output with `xargs -n1`, whose
# process for each branch would take hours here. The stand-in prints the same lines.
perf_branch_stack_test() {
	mkdir tools
	printf '%s\n' '#!/bin/sh' 'grep -o "[^ ]\+" || echo' >tools/xargs
	chmod +x tools/xargs
	PATH=$PWD/tools:$PATH TEMPDIR=/tmp \
		without_kallsyms /usr/lib/perf-core/tests/shell/test_brstack.sh
}

@test "perf's own branch stack test passes" {
	needs lab lbr
	perf_is_6_1 || skip "later versions of it need perf's own symbols, which Debian strips"
	TEST_TIMEOUT=600 guest perf_branch_stack_test
}
