#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A kernel's indirect branches are the same whatever thunks it makes them through.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness
load lib/boot-each

# mitigation NAME PATTERN: the kernel really booted with what the test is about.
mitigation() {
	run -0 guest cat "/sys/devices/system/cpu/vulnerabilities/$1"
	assert_output --regexp "$2"
}

# Each test boots its own machine, so this asks before there is one.
needs_kernel() {
	machine_features=$(kernel_features "$LAB_KERNEL") needs "$@"
}

# record_branches FILTER COMMAND...: write "FROM TO" into the file `all`. With call-depth
# accounting, a call goes to the padding before its function. preempt_schedule_thunk is an ordinary
# function, which only its name would make a suspect.
record_branches() {
	guest pmurec -q -e cycles:ts -c 20011 -j "$1,k" "${@:2}"
	branches | symbolize | cut -d ' ' -f 1,2 |
		sed -E 's/\[pmusamp_test\]//g; s/__pfx_//g; s/(preempt_schedule[a-z_]*)_thunk/\1/g' >all
}

# assert_site SITE PREFIX: all of that site's branches go to its two targets, in their known mix.
assert_site() {
	where "\$1 == \"$1\" || \$2 ~ /^$2_target_/" <all >site
	assert_that "$(count <site) >= 1000"
	assert_that "$(percent "/^$1 $2_target_(75|25)\$/" <site) >= 99"
	assert_near "$(percent '/_75$/' <site)" 75 2
}

assert_sees_through() {
	record_branches ind_call kwork task 600 tail 600
	assert_site call_burst task
	assert_none '/thunk|safe_ret/ || $2 ~ /^tail_target/' all

	record_branches ind_jmp kwork task 600 tail 600
	assert_site tail_jump tail
	assert_none '/thunk|safe_ret/ || $2 ~ /^task_target/' all

	record_branches call kwork task 200 tail 200
	assert_that "$(count '$2 == "tail_jump"' <all) >= 100"
	assert_none '/thunk|safe_ret/ || $2 ~ /_target_/' all

	# A return thunk's return is the function's own.
	record_branches any_ret kwork task 200 tail 200
	assert_that "$(count '$2 == "call_burst"' <all) >= 100"
	# An interrupt that came inside a thunk returns there.
	assert_none '$1 ~ /indirect.*thunk/ || $1 !~ /_iret$/ && $2 ~ /thunk|safe_ret/' all
	assert_that "$(percent '$2 ~ /_target_/' <all) < 1"

	record_branches ind_call netload 5000
	assert grep -qE '^_*napi_poll[^ ]* process_backlog$' all
	assert grep -qE '^(handle_softirqs|__do_softirq) net_rx_action$' all
}

@test "no thunks" {
	boot skylake --append 'spectre_v2=off retbleed=off'
	mitigation spectre_v2 '^Vulnerable'
	assert_sees_through
}

@test "retpolines" {
	boot skylake
	mitigation spectre_v2 Retpolines
	assert_sees_through

	# -j any stays as the hardware saw it.
	record_branches any kwork task 2000
	assert_that "$(count '$1 == "call_burst" && $2 ~ /thunk/' <all) >= 100"
	assert_none '$1 == "call_burst" && $2 ~ /_target_/' all
}

@test "retpolines with call-depth accounting" {
	needs_kernel depth_accounting
	boot skylake --append 'spectre_v2=retpoline retbleed=stuff'
	mitigation retbleed Stuffing
	assert_sees_through
}

@test "retpolines with the return thunk against Indirect Target Selection" {
	needs_kernel mitigations
	boot sapphirerapids --append 'spectre_v2=retpoline indirect_target_selection=force'
	mitigation indirect_target_selection 'Aligned branch/return thunks'
	assert_sees_through
}

@test "retpolines with AMD's safe returns" {
	needs_kernel mitigations
	boot zen4
	mitigation spec_rstack_overflow '[Ss]afe RET'
	assert_sees_through
}
