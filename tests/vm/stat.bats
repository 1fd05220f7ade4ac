#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmustat's targets, formats and endings. stat-exact.bats checks its numbers.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness
load lib/counts

@test "the table splits the default events, and the watchdog comes back" {
	needs pmu
	run -0 guest pmustat -v netload 100
	assert_line " Performance counter stats for 'netload 100':"
	for name in 'msec task-clock' cycles instructions branches branch-misses; do
		assert_line --regexp "^ +[0-9.]+ +$name +# "
	done
	for name in task softirq NET_RX hardirq; do
		assert_equal "$(grep -cE " $name +[0-9.]+%" <<<"$output")" 5
	done
	assert_line --regexp 'seconds time elapsed$'
	guest watchdog_counts
}

@test "--json has perf's keys and the parts, and nothing else is on standard error" {
	needs pmu
	guest pmustat --json -v -e instructions netload 100 2>counts
	run -0 jq -e '.event == "instructions" and ."event-runtime" > 0 and (.NET_RX | tonumber) > 0 and
		(."counter-value" | tonumber) == ([.task, .softirq, .hardirq | tonumber] | add)' counts
	assert_output true
}

@test "children are counted, unless -i" {
	needs pmu
	count_into counts -e instructions:u sh -c 'exec family 1000000 </dev/null'
	assert_near "$(part total instructions:u)" 10e6 500000
	count_into counts -i -e instructions:u sh -c 'spin 5000000; true'
	assert_that "$(part total instructions:u) < 1e6"
}

# attach OPTION FIELD: count a family by its pid or a tid, until it has gone.
attach() {
	local ids

	rm -f announced counts
	mkfifo /tmp/gate
	family 1000000 </tmp/gate >announced &
	exec 9>/tmp/gate
	rm /tmp/gate
	wait_until test -s announced
	read -ra ids <announced
	# An interval shows that counting has begun.
	pmustat -I 50 -x , -o counts -e instructions:u "$1" "${ids[$2]}" 9>&- &
	wait_until grep -qs , counts
	exec 9>&-
	wait $!
	awk -F , '{ sum += $2 } END { print sum }' counts
}

@test "-p and -t count running tasks, and end with them" {
	needs pmu
	assert_near "$(guest attach -p 0)" 10e6 200000
	assert_near "$(guest attach -t 1)" 2e6 200000
}

@test "-C counts only those CPUs" {
	needs pmu
	count_into counts -C 0 -e instructions:u taskset -c 1 spin 10000000
	assert_that "$(part total instructions:u) < 2e6"
	count_into counts -C 1 -e instructions:u taskset -c 1 spin 10000000
	assert_near "$(part total instructions:u)" 21e6 1e6
}

@test "a CPU keeps its counts when it goes offline, and counts again when it is back" {
	needs pmu
	count_into counts -a -e instructions:u,cpu-clock sh -ec '
		taskset -c 1 spin 20000000
		echo 0 >/sys/devices/system/cpu/cpu1/online
		echo 1 >/sys/devices/system/cpu/cpu1/online
		taskset -c 1 spin 20000000'
	assert_near "$(part total instructions:u)" 81e6 1e6
	assert_adds_up
}

@test "-T counts every transaction, and the cycles that aborts wasted" {
	needs tsx
	count_into counts -T tsx 3 >answers
	assert_equal "$(part total tx-start)" "$(awk '{ sum += $2 } END { print sum }' answers)"
	assert_that "$(part total cycles-ct) > 0 && $(part total cycles-ct) < $(part total cycles-t)"
	assert_near "$(part metric cycles-ct)" \
		"100 * ($(part total cycles-t) - $(part total cycles-ct)) / $(part total cycles)" 0.001
}

interrupt() {
	in_background pmustat -I 50 -o counts -e cpu-clock
	wait_until grep -qs hardirq counts
	kill -INT $!
	status_of wait $!
}

@test "it ends as the command did, or by the signal that ended it" {
	run -7 guest pmustat -e task-clock sh -c 'exit 7'
	assert_output --partial 'msec task-clock'
	run -0 guest pmustat -x , -e cpu-clock -I 10 --interval-count 2 sleep 100
	assert_equal "${#lines[@]}" 2
	run -0 guest interrupt
	assert_output 130
}

@test "a repeated command inherits the caller's signals" {
	expected=$(guest grep '^Sig[BI]' /proc/self/status)
	assert_equal "$(guest pmustat -r 2 -o counts -e task-clock grep '^Sig[BI]' /proc/self/status)" \
		"$expected"$'\n'"$expected"
}

@test "failures name their cause, and a refusal spares the earlier output" {
	echo earlier >counts
	run -255 guest pmustat -o counts -e task-clock -p 99999
	assert_output --partial '99999: no such process'
	assert_equal "$(<counts)" earlier
	run -255 guest pmustat -e task-clock no-such-program
	assert_output --partial "cannot run 'no-such-program'"
	run -255 guest pmustat -e task-clock -o /dev/full true
	assert_output --partial 'No space left'
}
