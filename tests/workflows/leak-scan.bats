#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The runner's promise that needs the debug kernel, which takes long to build.
# shellcheck disable=SC2016 # The guest's shell expands what is quoted.

bats_require_minimum_version 1.5.0

@test "a memory leak fails a run on the debug kernel" {
	cd "$BATS_TEST_TMPDIR"
	run -125 "$BATS_TEST_DIRNAME/../../scripts/lab" --kernel debug -- \
		sh -c 'insmod "$PMUSAMP_TEST_KO" && kwork leak 100'
	[[ $output == *leak_round* && $output == *'lab: the kernel '*leak* ]]
}
