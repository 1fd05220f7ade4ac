#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Allocations that fail, which takes the debug kernel.
# shellcheck disable=SC2016,SC2154 # The conditions are awk's; start_recorder sets recorder.

load lib/stress

# The slice doesn't wait for that kernel to be built.
setup_file() {
	[[ $STRESS == full || $LAB_KERNEL == debug ]] || return 0
	LAB_KERNEL=debug machine_start
	guest permit_failures
}

permit_failures() {
	cd /sys/kernel/debug || return
	echo 0 | tee fail{slab,_page_alloc}/{ignore-gfp-wait,verbose} \
		fail_page_alloc/{min-order,ignore-gfp-highmem} fail_usercopy/verbose >/dev/null
}

@test "each allocation of the task that starts a recording fails in turn" {
	stress watched fail-allocations >facts
	assert_that "$(fact refused) >= 5"
	diff registers.before registers.after
}

# The CPUs allocate one after another, so a failure on the last has the most to undo.
fail_on_last_cpu() {
	fail-allocations "$(pgrep -x "cpuhp/$(($(nproc) - 1))")"
}

@test "each allocation of a CPU's rings fails in turn" {
	stress watched fail_on_last_cpu >facts
	assert_that "$(fact refused) >= 64"
	diff registers.before registers.after
}

# Half of the allocations with the module in their call chain fail, and a CPU comes online.
fail_while_recording() {
	local start size injector

	read -r size start < <(awk '$1 == "pmusamp" { print $2, $6 }' /proc/modules)
	set_online 1 0
	start_recorder -a -g -e cycles -c 200003
	for injector in /sys/kernel/debug/fail{slab,_page_alloc}; do
		echo "$start" >"$injector/require-start"
		printf '%#x\n' $((start + size)) >"$injector/require-end"
		echo 1000000 >"$injector/times"
		echo 50 >"$injector/probability"
	done
	set_online 1 1
	roam 20 300000 50
	finish_recorder
	echo 0 | tee /sys/kernel/debug/fail{slab,_page_alloc}/probability >/dev/null
	echo "failures $((1000000 - $(</sys/kernel/debug/failslab/times)))"
}

@test "allocations that fail during a recording lose no count" {
	stress counted fail_while_recording >injected
	assert_that "$(fact failures injected) >= 5"
	assert_accounted
}
