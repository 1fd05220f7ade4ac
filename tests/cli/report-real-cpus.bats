#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmureport agrees with perf on recordings from real CPUs. They are not ours to ship: scripts/test
# runs this file only if ../shared/perf-data, beside the checkout, holds some.

load report

setup() {
	enter_empty_home
	mapfile -t recordings < <(grep -rlP '^PERFILE2' "$BATS_TEST_DIRNAME/../../../shared/perf-data")
	assert [ ${#recordings[@]} -gt 0 ]
}

# fields_for FILE
fields_for() {
	echo "comm,pid,tid,time,period,event,ip$(perf evlist -v -i "$1" | grep -q BRANCH_STACK && echo ,brstack)"
}

@test "every sample, frame and branch is listed as perf lists it" {
	for file in "${recordings[@]}"; do
		perf script -i "$file" -F "$(fields_for "$file")" >perfs
		assert [ -s perfs ]
		pmureport -q -i "$file" --script -F "$(fields_for "$file")" | diff_with_perf perfs -b
	done
}

@test "each event's samples, event count and branch entries equal perf's" {
	for file in "${recordings[@]}"; do
		perf script -i "$file" -G -F "$(fields_for "$file" | sed 's/.*time,//')" |
			awk '{ sub(/:$/, "", $2); samples[$2]++; count[$2] += $1; branches[$2] += NF - 3 }
			     END { for (e in samples) printf "%s %d %.0f %d\n", e, samples[e], count[e], branches[e] }' |
			sort >perfs
		pmureport -q -i "$file" --format json --top 1 |
			jq -r '.events[] | select(.samples > 0) | "\(.name) \(.samples) \(.event_count) \(.branch_entries)"' |
			sort | diff perfs -
	done
}
