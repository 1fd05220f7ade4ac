#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmustat's numbers, on a machine whose clock counts instructions.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness
load lib/counts

# A burst of the test module: 41 calls of 400 turns, and a few instructions around each.
readonly least_burst=32800 most_burst=35000

setup_file() {
	LAB_SMP=1 machine_start --exact
}

# assert_bursts PART BURSTS: in both instructions and time, which is a nanosecond for each.
assert_bursts() {
	local count

	for count in "$(part "$1" instructions)" "$(part "$1" cpu-clock) * 1e6"; do
		assert_that "$count >= $2 * $least_burst"
		if_lean assert_that "$count <= $2 * $most_burst * 1.05"
	done
}

assert_little() {
	if_lean assert_that "$(part "$1" instructions) < 0.05 * $(part total instructions)"
}

# Only ksoftirqd needs -a, with which idle time would be the task's.
count_job() {
	local scope=()

	[[ $1 != ksoftirqd ]] || scope=(-a)
	count_into counts "${scope[@]}" -e instructions,cpu-clock kwork "$@"
	assert_adds_up
}

@test "known work is counted in its context and vector" {
	needs pmu
	guest kwork task 1
	for job in task bh_disabled; do
		count_job $job 1000
		assert_bursts task 1000
		assert_little softirq
		assert_little hardirq
	done

	count_job hardirq 300
	assert_bursts hardirq 300
	assert_little softirq

	for job in softirq ksoftirqd; do
		count_job $job 100
		assert_bursts TASKLET 100
		assert_equal "$(part NET_RX instructions)" 0
	done

	count_job nested 300
	assert_bursts TASKLET 600
	assert_bursts hardirq 300
}

@test "a command's user instructions are exact, and all of them the task's" {
	needs pmu
	count_into short -e instructions:u,branches:u spin 1000000
	count_into long -e instructions:u,branches:u spin 3000000
	assert_near "$(part total instructions:u long) - $(part total instructions:u short)" 4000000 200
	assert_near "$(part total branches:u long) - $(part total branches:u short)" 2000000 100
	assert_equal "$(part softirq instructions:u long) $(part hardirq instructions:u long)" '0 0'
}

# Prints what the whole machine executes for 12,000 more packets, and then what the tool counts.
packets_with() {
	local packets machine=() counted=()

	cd /tmp || return
	for packets in 1 500 12500; do
		"$@" -x , -o counts -e instructions sh -c "labstat; netload $packets; labstat" >model
		machine+=("$(awk '$1 == "instructions" { n = $2 - n } END { printf "%.0f", n }' model)")
		counted+=("$(awk -F , '{ sum += $1 } END { printf "%.0f", sum }' counts)")
	done
	echo $((machine[2] - machine[1])) $((counted[2] - counted[1]))
}

@test "the total is within 1% of perf's" {
	needs pmu
	# Or the first tool would also count reading the program from the host.
	guest mix 10
	has lean && events=instructions,branches || events=instructions:u,branches:u
	count_into counts -e "$events" mix 100000
	guest perf stat -x , -o reference -e "$events" mix 100000
	for event in ${events/,/ }; do
		perfs=$(awk -F , "/${event%:u}/"' { sum += $1 } END { printf "%.0f", sum }' reference)
		assert_near "$(part total "$event") / $perfs" 1 0.01
	done
}

@test "with a softirq for each packet it is within 1% of perf's, apart from the hooks' own work" {
	needs pmu
	guest packets_with pmustat >ours
	guest packets_with perf stat >perfs
	read -r our_machine our_count <ours
	read -r perfs_machine perfs_count <perfs
	overhead=$((our_machine - perfs_machine))
	if_lean assert_that "$overhead > 0 && $overhead < 0.1 * $perfs_count"
	assert_near "$our_count / $perfs_count" 1 0.1
	if_lean assert_near "($our_count - $overhead) / $perfs_count" 1 0.01
}

@test "the softirq share is within 3 points of pmurec's samples" {
	needs pmu
	count_into counts -e cycles netload 6000
	assert_adds_up
	guest pmurec -c "$(kernel_period 20011)" -e cycles:t,cycles:s,cycles:i netload 6000
	samples >all
	assert_that "$(count <all) >= 1000"
	assert_near "100 * $(part softirq cycles) / $(part total cycles)" \
		"$(percent '$6 == "cycles:s"' <all)" 3
	# The leak detector frees its own records in the RCU softirq.
	if_lean assert_that "$(part NET_RX cycles) > 0.95 * $(part softirq cycles)"
}

@test "context modifiers select parts" {
	needs pmu
	count_into counts -e cycles,cycles:s,cycles:ti netload 100
	assert_equal "$(part total cycles:s)" "$(part softirq cycles)"
	assert_equal "$(part total cycles:ti)" $(($(part task cycles) + $(part hardirq cycles)))
	assert_equal "$(part task cycles:s)$(part softirq cycles:ti)" ''
}

# Reading a program from the host, or writing there, would take as long as the host likes.
count_intervals() {
	cp "$(command -v pmustat)" "$(command -v spin)" /tmp
	/tmp/pmustat -I 10 -x , -o /tmp/counts -e instructions:u /tmp/spin 20000000
	cp /tmp/counts .
}

@test "-I prints what each interval added" {
	needs pmu
	guest count_intervals
	grep , counts | tr , ' ' >intervals
	assert_that "$(count <intervals) >= 4"
	assert_near "$(awk '{ sum += $2 } END { print sum }' intervals)" 40000000 100000
	if_lean assert_near "$(where 'NR == 2' <intervals | column 1)" 0.02 0.005
}

@test "-r prints means, and their error" {
	needs pmu
	# The runs spin for 10, 20 and 30 million turns: the standard error is 28.9% of the mean.
	guest pmustat -r 3 -x , -o counts -e instructions:u \
		sh -c 'echo >>runs; exec spin $(wc -l <runs)0000000'
	IFS=, read -r mean _ _ noise _ < <(grep , counts)
	assert_near "$mean" 40000000 800000
	assert_near "${noise%\%}" 28.9 0.6
}
