#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmurec --check, against what the harness knows of the machine.

load lib/harness

# assert_verdict NAME FEATURE: every line for NAME says ok if the machine has FEATURE, and none if not.
assert_verdict() {
	local verdicts wanted='^(missing|skipped)$'

	if [[ $2 == always ]] || has "$2"; then
		wanted='^ok$'
	fi
	verdicts=$(grep -F -- " $1  " report | column 1 | distinct)
	assert_regex "$verdicts" "$wanted"
}

@test "--check proves what the machine has, calls the rest missing, and leaves nothing behind" {
	local filter watchdog

	watchdog=$(guest sysctl -n kernel.nmi_watchdog)
	run -0 guest pmurec --check
	echo "$output" | tee report

	assert_verdict cpu-clock always
	assert_verdict 'registers (-I)' always
	assert_verdict 'softirq context (:s)' always
	assert_verdict 'overflow interrupts' pmu
	assert_verdict 'hardirq context (:i)' pmu
	for filter in any any_call any_ret call ind_call ind_jmp cond; do
		assert_verdict "-j $filter" lbr
	done
	assert_verdict 'precise samples (:p)' pebs
	assert_verdict 'TSX aborts' tsx
	! has hybrid || assert_output --regexp 'performance cores:.*efficiency cores:'

	assert_equal "$(guest sysctl -n kernel.nmi_watchdog)" "$watchdog"
	assert_equal "$(ls)" report
}

@test "--check fails, with the remedy, while another recording runs" {
	run -1 guest while_recording pmurec --check
	assert_line --regexp '^FAILED +cpu-clock +another recording is running'
	refute_line --regexp '^ok'
}

@test "--check without privilege describes the machine, and says what to do" {
	run -255 guest setpriv --reuid 65534 --inh-caps=-all pmurec --check
	assert_line --regexp '^cpu +(GenuineIntel|AuthenticAMD)-'
	assert_line --partial 'Use sudo'
}
