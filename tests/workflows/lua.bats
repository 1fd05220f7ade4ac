#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The recipes of docs/recipes.md, on Lua: each gives the profile that perf's recording gives.
# The converters exit 0 on input that they cannot use, so every test counts what they found.
# shellcheck disable=SC2016,SC2154 # The conditions in single quotes are awk's; the harness sets root.

load ../vm/lib/harness

setup_file() {
	"$root/scripts/setup" workflows
	lua=$("$root/tests/workflows/build-lua")
	export lua script=$BATS_TEST_DIRNAME/load.lua PATH=/usr/lib/llvm-19/bin:$PATH
	LAB_CPU=skylake machine_start --smp 1
}

# record_taken_branches PROGRAM: r20c4 is the same event, on this CPU.
record_taken_branches() {
	guest pmurec -b -e taken-branches:u -c 4001 "$1" "$script"
	guest perf_record -b -e r20c4:u -c 4001 "$1" "$script"
}

# for_both FUNCTION: it turns NAME.data into lines of "COUNT KEY...", which go to NAME.counts.
for_both() {
	"$1" perf >perf.counts
	"$1" reference >reference.counts
}

# assert_agreement KEYS PERCENT: our profile has that many keys, about as large a total as perf's,
# and that much of its weight in the same places.
assert_agreement() {
	local keys total overlap

	read -r keys total overlap < <(awk '
		{ weight = $1; $1 = ""; ours = FILENAME == "perf.counts" }
		ours { our[$0] += weight; our_total += weight }
		!ours { their[$0] += weight; their_total += weight }
		END {
			for (key in our) {
				a = our[key] / our_total
				b = their[key] / their_total
				overlap += a < b ? a : b
				keys++
			}
			printf "%d %.1f %.1f\n", keys, 100 * our_total / their_total, 100 * overlap
		}' perf.counts reference.counts)
	echo "# $keys keys, $total% of perf's total, $overlap% overlap" >&3
	assert_that "$keys >= $1 && $overlap >= $2"
	assert_near "$total" 100 5
}

assert_runs() {
	assert_equal "$("$1" "$script")" "$("$lua/lua-gcc" "$script")"
}

# line_counts: of a text profile from llvm-profgen or dump_gcov, by function and line.
line_counts() {
	awk '/^[^ ]/ { sub(/[: ].*/, ""); name = $0; next }
		$1 ~ /^[0-9.]+:$/ && $2 ~ /^[0-9]+$/ && $2 > 0 { print $2, name, index($0, $1), $1 }'
}

gcov_profile() {
	create_gcov --binary="$lua/lua-gcc" --profile="$1.data" --gcov="$1.gcov" --gcov_version=2 >&2
	dump_gcov --gcov_version=2 "$1.gcov" | line_counts
}

@test "AutoFDO: create_gcov's profile" {
	needs lbr
	record_taken_branches "$lua/lua-gcc"
	for_both gcov_profile
	assert_agreement 500 90
}

# A line is a branch's source and target, three words each, its mispredictions and its count.
bolt_profile() {
	perf2bolt -p "$1.data" -o "$1.fdata" "$lua/lua-clang" >&2
	awk '{ print $8, $2, $3, $5, $6 }' "$1.fdata"
}

count_taken_branches() {
	guest perf stat -x , -o counted -e r20c4:u "$1" "$script" >/dev/null
	sed -n 's/^\([0-9][0-9]*\),.*/\1/p' counted
}

@test "BOLT: perf2bolt's profile, with which the program takes fewer branches" {
	needs lbr
	guest pmurec -e cycles:u -j any,u -c 40009 "$lua/lua-clang" "$script"
	guest perf_record -e cycles:u -j any,u -c 40009 "$lua/lua-clang" "$script"
	for_both bolt_profile

	for name in perf reference; do
		llvm-bolt "$lua/lua-clang" -o $name.bolt -data=$name.fdata -reorder-blocks=ext-tsp \
			-reorder-functions=cdsort -split-functions -split-all-cold
	done
	assert_runs ./perf.bolt
	before=$(count_taken_branches "$lua/lua-clang")
	ours=$(count_taken_branches ./perf.bolt)
	theirs=$(count_taken_branches ./reference.bolt)
	echo "# taken branches: $before before, $ours with our profile, $theirs with perf's" >&3
	assert_agreement 500 90
	assert_that "$ours < 0.9 * $before"
	assert_near "$ours" "$theirs" "$theirs / 20"
}

report_table() {
	perf report -i "$1.data" --stdio -q -n -s dso,sym | awk '$1 ~ /%$/ { print $2, $3, $5 }'
}

annotation() {
	perf annotate -i "$1.data" --stdio -n -s luaV_execute |
		awk '$1 ~ /^[1-9][0-9]*$/ && $2 == ":" && $3 ~ /^[0-9a-f]+:$/ { print $1, $3 }'
}

script_listing() {
	decode "$1.data" -F comm,ip,sym | awk '{ print 1, $1, $3 }'
}

@test "perf report, annotate and script" {
	needs pmu
	guest pmurec -e cycles:u -c 10007 "$lua/lua-gcc" "$script"
	guest perf_record -e cycles:u -c 10007 "$lua/lua-gcc" "$script"
	for_both report_table
	assert_agreement 50 90
	for_both annotation
	assert_agreement 100 80
	for_both script_listing
	assert_agreement 50 90
	assert_that "$(percent '$3 == "[unknown]"' <perf.counts) <= 1"
}

llvm_profile() {
	llvm-profgen --binary="$lua/lua-clang" --perfdata="$1.data" --format=text --output="$1.prof" >&2
	line_counts <"$1.prof"
}

@test "AutoFDO: llvm-profgen's profile, which clang applies" {
	needs lbr
	record_taken_branches "$lua/lua-clang"
	for_both llvm_profile
	assert_agreement 1000 90

	clang-19 -O2 -g -fdebug-info-for-profiling -fprofile-sample-use=perf.prof -Rpass=sample-profile \
		-Rpass-analysis=sample-profile -DLUA_USE_POSIX -o lua "$lua"/src/*.c -lm 2>remarks
	assert_that "$(count '/Applied [1-9][0-9]* samples/' <remarks) >= 500"
	assert_runs ./lua
}
