#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Transactions: aborts with their flags, codes, weights and IPs, and their branches.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# kinds [FILE]: the different aborts but for interrupts, which are async alone, and can hit anywhere.
# A conflict can hit any instruction of its loop.
kinds() {
	named_aborts "$@" | awk '
		$4 == "a" || $4 == "1a" { next }
		$1 == "tx_conflict" { print $1, $4; next }
		{ print $1, $4, $2, $3 }' | sort -u
}

@test "flags, codes, weights and IPs are the known ones, and perf's" {
	needs tsx pebs
	# rates.bats counts every abort. Here, that many interrupts would be throttled.
	guest pmurec -e cpu/tx-abort/pp -c 31 --transaction -W tsx 1000
	guest perf_record -e cpu/tx-abort/pp -c 31 --transaction -W tsx 1000
	kinds >ours
	assert_equal "$(<ours)" "$(kinds reference.data)"
	assert_equal "$(cut -d ' ' -f 1,2 ours)" "$(
		cat <<-EOF
			at_code_11 1100000006
			at_code_22 2200000006
			at_syscall 6
			tx_capacity 46
			tx_conflict 3a
		EOF
	)"
	# They spin for 10 and 100 turns of two instructions.
	assert_near "$(where /code_11/ <ours | column 4)" 25 10
	assert_near "$(where /code_22/ <ours | column 4)" 205 10
}

@test "pmurec -e cpu/tx-abort/pp --transaction -W -g -I, read by perf report" {
	needs tsx pebs
	guest pmurec -e cpu/tx-abort/pp --transaction -W -g -I tsx 1000
	guest perf report --stdio --no-children -g none --sort transaction >table 2>warnings
	assert_equal "$(<warnings)" ''
	assert grep -qE '% +TX SYNC +:(11|22)' table

	chains | symbolize tsx >frames
	assert_that "$(count '/^(at|tx)_.* main /' <frames) > 0"
	registers_in tsx at_code_ >explicit
	assert_all '/^at_code_11 .* AX:0x11000001 / || /^at_code_22 .* AX:0x22000001 /' explicit
}

@test "each named event samples where it happens" {
	needs tsx pebs
	# Several runs, as one throttled window can hide all that a run has of one kind.
	guest pmurec -c 3 -e tx-commit:upp,tx-start:u,tx-conflict:u,tx-capacity:u brood 5 tsx 30
	names >named
	assert_equal "$(where '$2 ~ /commit/' <named | column 3 | distinct)" tx_commit
	assert_that "$(count '$2 ~ /start/' <named) >= 10"
	assert_that "$(count '$2 ~ /conflict/' <named) >= 3"
	assert_that "$(count '$2 ~ /capacity/' <named) >= 3"
}

@test "cycles-t and in_tx count only inside transactions" {
	needs tsx
	for event in cycles-t cpu/event=0x3c,in_tx=1/u; do
		guest pmurec -c 1009 -e $event sh -c 'spin 1000000; tsx 100'
		samples >all
		assert_that "$(count <all) >= 10"
		assert_all '$1 == "tsx"' all
	done
}

# flags FILE: the different pairs of in-transaction and abort flags.
flags() {
	branches "$1" | awk '{ print $4 $5 }' | distinct
}

@test "-j abort_tx keeps only aborts, as perf's does" {
	needs tsx lbr
	guest pmurec -e cycles:u -c 2003 -j abort_tx tsx 100
	# With Architectural LBR, Linux enables no kind of branch for abort_tx alone.
	has arch_lbr && filter=abort_tx,any_call || filter=abort_tx
	guest perf_record -e cycles:u -c 2003 -j "$filter" tsx 100
	assert_regex "$(flags perf.data)" '^[-X]A$'
	assert_equal "$(flags perf.data)" "$(flags reference.data | grep -o '[-X]A' | distinct)"
	branches | symbolize tsx >all
	assert_that "$(count '$1 == "at_code_22" && $2 == "tx_code_22"' <all) > 0"
}

@test "-j in_tx and -j no_tx narrow any, or another filter" {
	needs tsx lbr
	for filter in in_tx cond,in_tx; do
		guest pmurec -e cycles:u -c 2003 -j $filter tsx 300
		branches | symbolize tsx >all
		assert_all '$4 == "X" && $1 ~ /^(tx|at)_/' all
		assert_that "$(count <all) >= 100"
	done
	guest pmurec -e cycles:u -c 2003 -j no_tx tsx 100
	branches | symbolize tsx >all
	assert_all '$4 == "-"' all
	assert_that "$(count '$1 ~ /^produce/' <all) >= 100"
}

@test "cycles-ct is refused, since it can only be counted" {
	assert_refused 129 'counted' pmurec -e cycles-ct touch ran
	assert_refused 129 'counted' pmurec -e cpu/event=0x3c,in_tx=1,in_tx_cp=1/ touch ran
}

@test "--transaction and -W are refused with an event that can't supply them" {
	assert_refused 129 'tx-abort' pmurec --transaction touch ran
	assert_refused 129 'tx-abort' pmurec -W -e cycles:pp touch ran
	assert_refused 129 'tx-abort.*pp' pmurec --transaction -e tx-abort touch ran
}
