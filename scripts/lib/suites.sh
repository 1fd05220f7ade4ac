# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Which test files run on which machine. A suite is a line "CPU KERNEL FILE".

readonly other_models=(icelake sapphirerapids alderlake zen4 zen2 guest)
readonly other_kernels=(debug newest 6.1)

# A new file runs everywhere until it is named here.
readonly any_model='cpus|thunks|endings|stock-perf|no-pmu|no-interrupts|kernel-6\.1'
readonly any_kernel='model.*|kernel-6\.1'

# on MACHINE: make a suite of each file name in the input.
on() {
	sed "s/^/$1 /"
}

# bats_files DIRECTORY...: the soak and then the largest, so that the last is a short one.
bats_files() {
	local left_out=()

	[[ -d ../shared/perf-data ]] || left_out=(! -name report-real-cpus.bats)
	find "$@" -name soak.bats
	find "$@" -name '*.bats' ! -name soak.bats "${left_out[@]}" -printf '%s %p\n' |
		sort -rn | cut -d ' ' -f 2-
}

except() {
	grep -Ev "/($1)\.bats$"
}

# Failing allocations needs the debug kernel, which takes long to build.
everyday_files() {
	bats_files tests | grep -v '^tests/workflows/' | except allocations
}

# That file touches each main feature once, in a single boot.
slice_of_other_models() {
	printf '%s 6.1 tests/vm/kernel-6.1.bats\n' "${other_models[@]}"
}

whole_matrix() {
	local name

	for name in "${other_kernels[@]}"; do
		bats_files tests/vm tests/stress | except "$any_kernel" | on "skylake $name"
	done
	for name in "${other_models[@]}"; do
		bats_files tests/vm | except "$any_model" | on "$name 6.12"
	done
	bats_files tests | on 'skylake 6.12'
	slice_of_other_models
}
