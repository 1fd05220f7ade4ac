#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What is special to each CPU model. The other files run on them all.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness
load lib/boot-each

# events COUNT TERMS: a list of that many user-mode events, which differ in their period.
events() {
	seq -s , -f "cpu/$2,period=%.0f/u" 10001 $((10000 + $1))
}

assert_only_counters() {
	assert_refused 255 'branch records.*has none' pmurec -j any touch ran
	assert_refused 255 'PEBS.*has none' pmurec -e cycles:pp touch ran
	assert_refused 255 'TSX.*has none' pmurec -e cycles-t touch ran
	refute_output --partial tsx=on
	guest pmurec -e cycles:uP -c 50021 spin 5000000
	assert_that "$(names | count '$3 == "spinner"') >= 50"
}

@test "sapphirerapids: eight counters, of which some events can use only four" {
	boot sapphirerapids
	# The free events come first, and must leave the first four counters to the stores.
	guest pmurec -e "$(events 4 event=0xc4)" -e "$(events 4 event=0xd0,umask=0x82)" \
		registers 1000000
	assert_equal "$(samples | column 6 | sort | uniq -c | count '$1 >= 20')" 8
	rm perf.data
	assert_refused 255 counter pmurec -e "$(events 5 event=0xd0,umask=0x82)" touch ran
	assert_refused 255 counter pmurec -e "$(events 9 event=0xc4)" touch ran
}

@test "alderlake: a task that migrates is sampled on both types of core" {
	boot alderlake
	for event in cycles:u taken-branches:u taken-branches:upp; do
		guest pmurec -e $event -c 50021 -j ind_call \
			taskset -c 0 sh -c 'mix 10000; taskset -cp 1 $$ >/dev/null; exec mix 10000'
		samples perf.data brstack | symbolize mix | where '$7 ~ /^target_/ && NF > 7' >named
		assert_that "$(count '$4 == 0' <named) >= 50 && $(count '$4 == 1' <named) >= 50"
	done
	rm perf.data*
	assert_refused 255 counter pmurec -e "$(events 7 event=0xc4)" touch ran
}

@test "zen4: a fused branch has its own address, and no speculative one is kept" {
	boot zen4
	guest pmurec -e cycles:u -c 1009 -j any branches 100000
	branches | symbolize branches | where '$1 ~ /^(site|to)_/' >all
	assert_that "$(count '$1 == "site_cond" && $2 == "to_cond"' <all) >= 100"
	# Each of these follows an entry for the path that was not taken.
	assert_that "$(count '$1 == "site_random" && $3 == "M"' <all) >= 10"
	assert_all '$1 ~ /^site_/ && $2 == "to_" substr($1, 6)' all
}

# The lab fails the test if the kernel gets an NMI that nobody claims.
short_recordings() {
	for _ in {1..20}; do
		pmurec -q -a -c 5003 -e cycles,instructions,branches pingpong 50
	done
}

@test "zen2: late interrupts are all claimed, and what it lacks is refused" {
	boot zen2
	assert_only_counters
	guest short_recordings
	assert_equal "$(samples | column 6 | distinct)" 'branches cycles instructions'
}

@test "guest: counters work, and what it lacks is refused" {
	boot guest
	assert_only_counters
}

@test "guest: counters that never interrupt are reported" {
	boot guest-no-pmi
	run guest pmurec -e cycles -c 100003 spin 10000000
	assert_output --regexp 'no interrupt.*cpu-clock'
	assert_failure
}

@test "LBR and PEBS from before Skylake are refused by name, and counters work" {
	boot old-formats
	# Linux's driver does find them.
	assert_equal "$(guest cat /sys/devices/cpu/caps/{pmu_name,branches,max_precise} | xargs)" \
		'broadwell 16 3'
	assert_refused 255 'branch records.*before Skylake' pmurec -j any touch ran
	assert_refused 255 'PEBS from before Skylake' pmurec -e cycles:pp touch ran
	assert_only_counters
}

@test "perfmon version 6 is refused by name, and the timer works" {
	boot perfmon-v6
	assert_refused 255 'perfmon version 6.*cpu-clock' pmurec -e cycles touch ran
	run -0 guest pmurec spin 100000000
	assert_output --partial cpu-clock
	assert_that "$(names | count '$2 ~ /^cpu-clock/ && $3 == "spinner"') >= 10"
}
