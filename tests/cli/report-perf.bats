#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmureport reads what perf records on this machine, with a timer, in each of perf's forms.

load report

setup() {
	enter_empty_home
	perf stat -e cpu-clock:u true &>/dev/null || skip "perf may not measure here"
}

record() {
	perf record -q --no-bpf-event -N -e cpu-clock:u -c 100000 "$@"
}

# finds_depth OPTION...: at least 50 stacks are those of `depth 3`.
finds_depth() {
	run --separate-stderr pmureport --format folded -n "$@"
	assert_success
	assert_line --regexp ';main;descend;descend;descend;bottom ([5-9][0-9]|[0-9]{3,})$'
}

@test "a plain file is listed exactly as perf lists it, and has no contexts" {
	record -g -o perf.data depth 3 200000000
	finds_depth
	perf script --no-inline -F comm,tid,time,period,event,ip,dso >perfs
	pmureport --script -F comm,tid,time,period,event,ip,dso | diff_with_perf perfs
	run pmureport
	assert_line '# Contexts: not in this file; pmurec records them.'
	refute_output --partial softirq
	run pmureport -s cpu
	assert_failure 255
	assert_output --partial 'record with --sample-cpu'
}

@test "registers come from both of a sample's sets" {
	record --intr-regs=di --user-regs=si -o perf.data depth 3 100000000
	run pmureport --regs di,si
	assert_line --regexp '\] bottom +di '
	assert_line --regexp '\] bottom +si '
}

@test "a copy of kallsyms that has no addresses is named as the cause" {
	perf record -q --no-bpf-event -N -e cpu-clock:k -c 100000 -o perf.data ls -R /usr/include \
		>/dev/null || skip "perf may not sample the kernel here"
	echo '0000000000000000 T _text' >hidden
	run pmureport --symfs . --kallsyms hidden
	assert_output --partial "'hidden' has no addresses for it"
}

@test "a compressed file is read" {
	record -g -z -o perf.data depth 3 200000000
	finds_depth
}

@test "a stream is read, and its DWARF stacks are unwound" {
	record --call-graph dwarf,1024 -o - depth 3 200000000 | finds_depth -i -
}

@test "what a killed perf left is read" {
	# shellcheck disable=SC2016 # The inner shell expands it.
	record -g -m 2 -o perf.data sh -c 'depth 3 400000000; kill -KILL $PPID' || true
	finds_depth
	# shellcheck disable=SC2154 # run sets it.
	assert_regex "$stderr" 'was not finished by its recorder'
}
