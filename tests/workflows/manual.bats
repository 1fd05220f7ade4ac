#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Every command of our programs that the manual shows, as it stands there and in its order.
# shellcheck disable=SC2016,SC2154 # The conditions in single quotes are awk's; the harness sets root.

load ../vm/lib/harness

# examples PAGE: its indented commands, without a synopsis or sample output.
examples() {
	sed -En 's,^    (sudo )?(\./)?(pmu(rec|stat|report)( [^[].*)?)$,\3,p' "$root/$1"
}

# type_in COMMAND_LINE: under network load. One that runs until Ctrl-C gets it after three seconds.
type_in() {
	netload 1000000000 &
	if [[ $1 == *Ctrl-C* || $1 == *'each second'* ]]; then
		timeout --preserve-status --signal=INT 3 bash -c "exec $1" 2>&1 || (($? == 130))
	else
		bash -o pipefail -c "$1" 2>&1
	fi
}

assert_examples_run() {
	local lines_of_page line

	printf '%s\n' '#!/bin/sh' 'tsx 20 >/dev/null' 'mix 20000' >app
	chmod +x app
	printf 'all:\n\t./app\n' >Makefile
	mapfile -t lines_of_page < <(examples "$1")
	assert_that "${#lines_of_page[@]} >= $2"

	for line in "${lines_of_page[@]}"; do
		echo "$line"
		run -0 guest type_in "$line"
		[[ $line == pmureport*' -o '* ]] || assert_output
		refute_output --regexp '\(0 samples\)|no samples'
	done
}

@test "the README's commands run" {
	needs lbr
	assert_examples_run README.md 2
}

@test "the recipes run" {
	needs lbr pebs tsx
	assert_examples_run docs/recipes.md 15
	assert [ -s softirq.html ]
}

@test "pmurec's examples run" {
	needs lbr pebs tsx
	assert_examples_run docs/pmurec.md 4
}

@test "the examples of event names run" {
	needs intel lbr pebs
	assert_examples_run docs/events.md 4
}

@test "pmustat's examples run" {
	needs pmu
	assert_examples_run docs/pmustat.md 3
}

@test "pmureport's examples run" {
	needs pmu
	guest pmurec -a -g netload 20000
	assert_examples_run docs/pmureport.md 4
	assert [ -s flame.html ]
}
