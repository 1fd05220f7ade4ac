#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmustat's command line, as far as it goes without the module.

setup() {
	bats_load_library bats-support
	bats_load_library bats-assert
}

pmustat() {
	"$BATS_TEST_DIRNAME/../../build/bin/pmustat" "$@"
}

# refuses TEXT ARGUMENT...: a usage error of one line that holds TEXT.
refuses() {
	run pmustat "${@:2}"
	assert_failure 129
	assert_output --partial -- "$1"
	assert_equal "${#lines[@]}" 1
}

@test "--help lists the options" {
	run pmustat --help
	assert_success
	assert_line --partial -- '-I, --interval-print'
}

@test "perf stat's other options are refused by name" {
	refuses "perf's option -A (--no-aggr) is not supported" -aA
	refuses "perf's option --per-core is not supported" --per-core
	refuses "perf's option --metrics is not supported" --metrics=IPC
	refuses "perf's 'stat record' is not supported" record true
	refuses "did you mean 'repeat'" --repaet 3
}

@test "bad values are refused" {
	refuses '-r' -r 0 true
	refuses '-I' -I 1s
	refuses '-e needs a value' -e
	refuses 'is empty' -x ''
	refuses "did you mean 'cycles'" -e cylces
}

@test "options that contradict each other are refused" {
	refuses '-r needs a command' -r 2
	refuses '-r and -I' -r 2 -I 10 true
	refuses '-x and --json' -x , --json
	refuses '--interval-count needs -I' --interval-count 2
	refuses '--all-user and --all-kernel' --all-user --all-kernel
}

@test "what cannot be counted is refused" {
	refuses 'drop the p' -e cycles:pp
	refuses 'only sampling needs' -e cycles/period=1000/
	refuses 'cannot tell user from kernel' -e task-clock:u
	refuses 'can never match' -e cycles:us
	refuses 'can never match' --all-user -e cycles:i
}
