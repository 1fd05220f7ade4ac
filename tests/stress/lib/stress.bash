# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154 # The conditions are awk's; the harness sets root.
# What every stress test file loads: the VM tests' harness, on a larger machine.

: "${STRESS:=slice}" "${STRESS_SEED:=1}" "${LAB_SMP:=4}"
[[ $STRESS != full ]] || : "${TEST_TIMEOUT:=3000}"

# shellcheck source=tests/vm/lib/harness.bash
source "${BASH_SOURCE[0]%/*}/../../vm/lib/harness.bash"

setup() {
	set -o pipefail
	enter_test_directory
	needs lab pmu
}

# size SLICE FULL: print the one that applies.
size() {
	if [[ $STRESS == full ]]; then echo "$2"; else echo "$1"; fi
}

# Options that fill every field of a sample that the CPU can.
all_fields() {
	echo "-g -I$(! has lbr || echo ' -j any')"
}

# stress COMMAND...: as `guest`, with lib/guest.bash. Any word may name a function of the test file.
stress() {
	local functions

	functions=$(declare -f -- "$@") || true
	guest eval "source ${root@Q}/tests/stress/lib/guest.bash; RANDOM=$STRESS_SEED
		$functions
		${*@Q}"
}

# audit [FILE [OPTION]]: check each record, and leave the totals in the file facts.
audit() {
	"$root/build/bin/audit-recording" "${@:2}" <"${1:-perf.data}" >facts
}

# fact NAME [FILE]: print the value from a line "NAME VALUE".
fact() {
	awk -v name="$1" '$1 == name { print $2 }' "${2:-facts}"
}

# assert_accounted [FILE]: after `counted`, each overflow that the model saw is in FILE's counts, the
# counts match the records, and perf finds the same samples.
assert_accounted() {
	audit "$@"
	assert_that "$(fact written) > 0"
	assert_equal "$(fact overflows)" "$(<model_overflows)"
	assert_equal "$(fact silent_overflows)" 0
	assert_perf_agrees "$@"
}

# assert_perf_agrees [FILE]: after `audit`.
assert_perf_agrees() {
	local found

	found=$(decode "${1:-perf.data}" -F time | count)
	assert_equal "$found" "$(fact samples)"
}

# assert_survivors CONDITION: kill-recorder's output is in the file kills. Each file that it left is
# sound, perf reads it, and "ROUND TICKS DUE SAMPLES" meets the awk condition.
assert_survivors() {
	local round ticks due samples

	while read -r round ticks due; do
		samples=0
		if [[ -e $round.data ]]; then
			audit "$round.data"
			assert_perf_agrees "$round.data"
			samples=$(fact samples)
		fi
		echo "$round $ticks $due $samples"
	done <kills >survivors
	assert_all "$1" survivors
}
