#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Promises about time, on a machine whose clock counts instructions.
# shellcheck disable=SC2016,SC2154 # The conditions are awk's; start_recorder sets recorder.

load lib/stress

setup_file() {
	LAB_SMP=1 machine_start --exact
}

@test "kill -9 at random moments loses at most the last half second" {
	rounds=$(size 4 200)
	stress in_memory kill-recorder "$STRESS_SEED" "$rounds" \
		pmurec -q -o perf.data -e instructions:u -c 20011 tick 100 >kills
	assert_that "$(count '$3 > 0' <kills) >= $rounds / 4"
	assert_survivors '$4 >= int($3 * 100000 / 20011)'
}

# timed FILE [RECORDER...]: write the microseconds that a fixed piece of work takes.
timed() {
	"${@:2}" bash -c 'began=${EPOCHREALTIME/.}; roam 1 30000000
		echo $((${EPOCHREALTIME/.} - began)) >"$0"' "$1"
}

@test "the smallest period leaves most of the CPU, and the next recording has its full rate" {
	stress timed alone
	# shellcheck disable=SC2046 # all_fields gives several words.
	stress timed flooded pmurec -a -o /dev/null -c 2 -e cycles,instructions,branches $(all_fields)
	assert_that "$(<flooded) < 2 * $(<alone)"

	# shellcheck disable=SC2046
	guest pmurec -c 50021 -e instructions:u $(all_fields) spin 10000000
	audit
	assert_near "$(fact samples)" 400 2
	assert_equal "$(fact throttles)" 0
}

@test "requests past a stated limit are refused within a few milliseconds" {
	stress without_watchdog exceed-limits >answers
	where '$1 ~ /_max$/' <answers >within
	where '$1 !~ /_max$/' <answers >beyond
	assert_all '$3 == "accepted"' within
	assert_all '$3 ~ /^(E2BIG|ERANGE|EINVAL)$/' beyond
	# The sanitizers' own work takes many times as long.
	has lean && limit=5000000 || limit=100000000
	assert_all "\$4 < $limit" beyond
}
