#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Stock perf, on the machine that recorded, reads our files without a warning.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# quietly COMMAND...: it succeeds on the machine under test, with nothing on standard error.
quietly() {
	guest "$@" 2>warnings || fail "$* failed: $(<warnings)"
	assert_equal "$(<warnings)" ''
}

@test "perf report and perf script resolve user, kernel and module symbols" {
	needs pmu
	guest pmurec -a -g -c 200003 -e cycles:t,cycles:s \
		sh -c 'mix 5000; netload 3000; kwork task 300 softirq 300'
	quietly perf report --stdio --no-children -g none -s dso,sym >table
	quietly perf script >listing
	assert_equal "$(sed -n "s/^# Samples: .* of event '\(.*\)'/\1/p" table | distinct)" \
		'cycles:s cycles:t'
	assert grep -qE ' mix +\[\.\] target_50' table
	assert grep -qE ' \[kernel\.(kallsyms|vmlinux)\] +\[k\] _*udp' table
	assert grep -qF '[k] task_target_75' table
	assert grep -qF '[k] softirq_target_75' table
	assert grep -q ' net_rx_action+0x' listing
	assert grep -q ' target_50+0x' listing

	guest perf inject -i perf.data -o injected.data
	guest perf script -i injected.data | cmp listing
}

@test "perf report -b and perf script read branches and registers" {
	needs lbr
	guest pmurec -e cycles:u -c 100003 -j ind_call -I mix 5000
	quietly perf report --stdio -b >table
	assert grep -qE 'call_targets +\[\.\] target_50' table
	quietly perf script -F ip,sym,iregs,brstacksym >listing
	assert grep -qE 'R15:.* call_targets\+0x[0-9a-f]+/target_30\+0x0/' listing
}

# Beside /proc/kcore, perf would name a module's symbols without any record of ours.
script_without_kcore() {
	cp /proc/kallsyms /tmp/kallsyms
	perf script --kallsyms /tmp/kallsyms -F ip,sym,dso
}

@test "a module's samples are attributed to it" {
	needs pmu
	guest pmurec -e cycles:k -c 100003 kwork task 500
	quietly script_without_kcore >listing
	assert_that "$(count '/task_target_75 .*pmusamp_test/' <listing) >= 20"
}

attach_in_module() {
	kwork softirq 1000000000 &
	wait_until grep -qx kwork /proc/$!/comm
	pmurec -q -e cycles:s -c 50021 -p $! spin 100000000
}

@test "a module resolves also when the first sample is in it" {
	needs pmu
	guest attach_in_module
	quietly script_without_kcore >listing
	assert_that "$(count '/softirq_target_75 .*pmusamp_test/' <listing) >= 20"
}

load_during_recording() {
	rmmod pmusamp_test
	pmurec -e cycles:k -c 100003 sh -c 'insmod "$PMUSAMP_TEST_KO"; kwork task 500'
}

@test "a module loaded during the recording resolves" {
	needs pmu
	guest load_during_recording
	quietly perf script -F ip,sym >listing
	assert_that "$(count '/task_target_75/' <listing) >= 20"
	# By then perf has read the kernel's symbols, so without kcore it knows only the module.
	quietly script_without_kcore >listing
	# Shown only on a failure.
	cut -c 18- listing | sort | uniq -c | sort -rn | sed -n 1,3p
	assert_that "$(count '/pmusamp_test/' <listing) >= 20"
}
