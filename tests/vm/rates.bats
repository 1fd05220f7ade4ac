#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Periods, frequencies and sums, on a machine whose clock counts instructions.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

setup_file() {
	LAB_SMP=1 machine_start --exact
}

@test "generic and raw events each give a sample a period" {
	needs pmu
	guest pmurec -c 100003 -e instructions:u,branches:u,r00c0:u,r00c4:u,cycles:u spin 20000000
	samples >all
	assert_all '$5 == 100003' all
	for expected in instructions:u=400 r00c0:u=400 branches:u=200 r00c4:u=200; do
		assert_near "$(count "\$6 == \"${expected%=*}\"" <all)" "${expected#*=}" 2
	done
	assert_that "$(count '$6 == "cycles:u"' <all) >= 100"
}

@test "ref-cycles and branch-misses sample too" {
	needs pmu intel
	guest pmurec -e cpu/branch-misses,period=101/u -e ref-cycles:u -c 100003 mix 10000
	names >named
	assert_that "$(count '/ref-cycles.* target_/' <named) >= 100"
	assert_that "$(count '/branch-misses.* (target_|call_targets)/' <named) >= 100"
}

# rate: the samples a second in the second half of perf.data, when the period has settled.
rate() {
	decode perf.data --ns -F time | tr -d : |
		awk '{ time[NR] = $1 } END { half = int(NR / 2); print (NR - half) / (time[NR] - time[half]) }'
}

@test "-F gives that many samples a second, whose periods add up" {
	needs pmu
	for frequency in 1000 10000; do
		guest pmurec -F $frequency -e instructions:u spin 100000000
		if_lean assert_near "$(rate)" $frequency "$frequency / 20"
		assert_near "$(samples | awk '{ sum += $5 } END { print sum }')" 200000000 4000000
	done
}

@test "the default frequency is 4000" {
	needs pmu
	guest pmurec spin 50000000
	assert_near "$(rate)" 4000 200
}

@test "-F is the rate before the context filter" {
	needs pmu
	guest pmurec -F 10000 -e cycles:i kwork nested 9000
	# A quarter of the work is in hardirq.
	assert_that "$(rate) < 2900"
	if_lean assert_that "$(rate) > 2100"
}

@test "contexts get their known shares of the samples" {
	needs pmu
	guest pmurec -c 50021 -e cycles:t,cycles:s,cycles:i kwork nested 1500
	samples | symbolize | where '/_target_/' >named
	assert_near "$(percent '$6 == "cycles:t"' <named)" 25 2
	assert_near "$(percent '$6 == "cycles:s"' <named)" 50 2
	assert_near "$(percent '$6 == "cycles:i"' <named)" 25 2
}

@test "a task that runs for less than a period at a time is still sampled" {
	needs pmu
	guest pmurec -c 100003 -e instructions:u pingpong 3000
	names >named
	# Each has 3000 turns of 8000 instructions.
	assert_near "$(count '$3 ~ /^p.ng_target/' <named)" 480 24
	assert_that "$(count '$1 == "ping"' <named) >= 100 && $(count '$1 == "pong"' <named) >= 100"
}

@test "cpu-clock gives a sample a period" {
	guest pmurec -c 100000 -e cpu-clock spin 50000000
	assert_near "$(rate)" 10000 200
}

@test "a period that would take the whole CPU is throttled, for that recording alone" {
	needs pmu
	limit=$(guest sysctl kernel.perf_event_max_sample_rate)
	run -0 guest pmurec -c 200 -g -e instructions:u spin 20000000
	assert_output --regexp '[Tt]hrottled'
	assert_that "$(records THROTTLE | count) > 0 && $(records UNTHROTTLE | count) > 0"
	assert_equal "$(guest sysctl kernel.perf_event_max_sample_rate)" "$limit"

	guest pmurec -c 20011 -e instructions:u spin 20000000
	assert_near "$(samples | count)" 2000 4
}

# abort_counts FILE: an interrupt's abort is not synchronous, and the workload tries again.
abort_counts() {
	named_aborts "$1" | where '$4 ~ /6$/' | column 1 | sort | uniq -c | xargs
}

@test "every abort and commit of a known number is sampled, as by perf" {
	needs tsx pebs
	guest pmurec -e cpu/tx-abort/pp -c 1 --transaction -W tsx 4
	assert_equal "$(abort_counts perf.data)" '4 at_code_11 8 at_code_22 20 at_syscall 12 tx_capacity'

	# Linux's driver makes a first period at least 2, so perf misses the first abort.
	guest perf_record -e cpu/tx-abort/pp -c 1 --transaction -W tsx 4
	assert_equal "$(abort_counts reference.data)" \
		'3 at_code_11 8 at_code_22 20 at_syscall 12 tx_capacity'

	guest pmurec -e tx-commit:pp -c 1 tsx 4
	assert_equal "$(samples | count)" 24
}

# since_exec: the time of each sample, in milliseconds since the command began. -D leaves out the
# exec, whose last record is the vDSO's mapping.
since_exec() {
	decode perf.data --show-mmap-events -F time | tr -d : |
		awk '/MMAP.*vdso/ { began = $1 } NF == 1 { print 1000 * ($1 - began) }'
}

# record_with_delay DELAY: into memory, since waiting for the host's files would make it late.
record_with_delay() {
	pmurec -e cpu-clock -F 2000 -D "$1" -o /dev/shm/delayed.data spin 100000000
	mv /dev/shm/delayed.data perf.data
}

@test "-D samples only after a delay, or within ranges" {
	guest record_with_delay 100
	since_exec >moments
	assert_all '$1 > 95' moments
	if_lean assert_near "$(count '$1 > 110 && $1 < 190' <moments)" 160 5

	guest record_with_delay 30-70,120-160
	since_exec >moments
	assert_all '$1 > 25 && $1 < 80 || $1 > 115 && $1 < 170' moments
	if_lean assert_near "$(count <moments)" 160 20
	assert grep -q 'in 0.080 s' .stderr
}
