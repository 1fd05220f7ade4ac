#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The benchmarks still run. With one tool they judge nothing, so a busy host can't fail them.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
}

@test "a sample's cost is measured in the lab" {
	run -0 scripts/bench --only pmurec plain
	grep -E '^plain +[1-9][0-9]+ ' <<<"$output"
}

# This input is long enough to compile each source that its workload names.
@test "an input is recorded, and each of pmureport's views is timed" {
	rm -f build/report-inputs/report-shallow-100k
	run -0 scripts/bench --only pmurec report-shallow-100k
	[[ $(grep -Ec '^report-shallow-100k +[1-9][0-9]{4,} [a-z]+ +[0-9.]+ ' <<<"$output") == 4 ]]
}
