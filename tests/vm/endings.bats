#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# How a recording ends, and what it leaves behind.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# assert_readable MINIMUM: perf reads that many samples of `spin` from perf.data, without a word.
assert_readable() {
	names >named 2>warnings
	assert_equal "$(<warnings)" ''
	assert_that "$(count '$3 == "spinner"' <named) >= $1"
}

@test "the exit status is the command's" {
	needs pmu
	run -0 guest pmurec true
	run -7 guest pmurec -e cycles:u -c 50021 sh -c 'spin 5000000; exit 7'
	assert_readable 50
}

# ending COMMAND...: print how it ended, which a shell's status can't tell.
ending() {
	perl -e 'system @ARGV; print $? & 127 ? "signal " . ($? & 127) : "exit " . ($? >> 8)' "$@"
}

@test "pmurec dies of the signal that killed the command, with the file written" {
	needs pmu
	run -0 --separate-stderr guest ending \
		pmurec -e cycles:u -c 50021 sh -c 'spin 5000000; kill -SEGV $$'
	assert_output 'signal 11'
	assert_readable 50
}

# signal_recorder SIGNAL ARGUMENT...: print the status, and whether the command outlived pmurec.
signal_recorder() {
	local command

	rm -f perf.data
	in_background pmurec -e cycles:u -c 200003 "${@:2}"
	wait_until larger_than perf.data 40000
	command=$(pgrep -x spin)
	kill "-$1" $!
	status_of wait $!
	[[ ! -e /proc/$command/exe ]] || echo survived
}

@test "SIGINT, SIGTERM and SIGHUP end the command and finish the file" {
	needs pmu
	for signal in INT TERM HUP; do
		run -0 --separate-stderr guest signal_recorder $signal spin 1000000000000
		assert_output 143
		assert_readable 100
		assert_regex "$(perf report --header-only 2>&1)" 'cmdline : .*pmurec'
	done
}

until_interrupted() {
	spin 1000000000000 &
	in_background "$@"
	wait_until larger_than perf.data 300000
	kill -INT $!
	status_of wait $!
}

@test "without a command, the whole system is recorded until SIGINT" {
	needs pmu
	run -0 --separate-stderr guest until_interrupted pmurec -c 100003
	assert_output 130
	assert_readable 100
	refute grep -q $'\r' .stderr
}

# on_terminal COMMAND: type Ctrl-C once it has shown a live line with samples in it.
on_terminal() {
	spin 1000000000000 &
	touch screen
	{
		wait_until grep -qE '[1-9][0-9,]* samples.*lost' screen
		printf '\003'
		wait_until grep -q 'Captured' screen
	} | script -qfc "$1" screen >/dev/null
}

@test "a terminal shows a live line, and Ctrl-C ends the recording" {
	needs pmu
	guest on_terminal 'stty cols 120; exec pmurec'
	tr '\r' '\n' <screen | where '/samples/ && !/Captured/' >live
	assert_that "$(count '/[1-9][0-9]* samples.*\/s.* lost.*task.*softirq.*hardirq/' <live) >= 1"
	assert_readable 1
}

@test "after kill -9 the file is readable, the watchdog is back and the PMU is free" {
	needs pmu
	run -0 --separate-stderr guest signal_recorder KILL spin 1000000000000
	assert_line --index 0 137
	assert_readable 100
	guest wait_until watchdog_counts
	guest pmurec -e cycles:u -c 50021 spin 5000000
	assert_readable 50
}

# The supervisor goes first, or it would do its job.
kill_both() {
	in_background pmurec -q -a
	wait_until larger_than perf.data 0
	pkill -KILL -x pmusamp-guard
	kill -KILL $!
	wait $! || true
	sysctl -n kernel.nmi_watchdog
}

@test "if the supervisor is killed too, the next recording brings the watchdog back" {
	needs pmu
	guest wait_until watchdog_counts
	run -0 --separate-stderr guest kill_both
	assert_output 0
	guest pmurec true
	guest watchdog_counts
}

@test "the NMI watchdog is paused, with a notice, and counts again afterwards" {
	needs pmu
	guest wait_until watchdog_counts
	run -0 guest pmurec cat /proc/sys/kernel/nmi_watchdog
	assert_line 0
	assert_line --regexp '^pmurec: .*watchdog'
	guest watchdog_counts
}

@test "every PMU register is left as it was, and a watchdog that was off stays off" {
	needs lbr
	run -0 --separate-stderr guest registers_around \
		-c 100003 -j any_call -e cycles,instructions,branches,branch-misses
	assert_output 0
	assert_that "$(count '$2 == "EVTSEL" && $4 != "0"' <during) > 0"
	diff before after
}

@test "perf works again after a recording" {
	needs pmu
	guest pmurec -a true
	guest perf stat -x ' ' -o counts -e instructions:u spin 1000000
	assert_near "$(where '/instructions/' <counts | column 1)" 2000000 100000
}

@test "the file is private, and an earlier one becomes .old" {
	needs pmu
	echo earlier >perf.data
	guest pmurec true
	assert_equal "$(stat -c %a perf.data)" 600
	assert_equal "$(<perf.data.old)" earlier
}

@test "-q says nothing, and -v more" {
	needs pmu
	run -0 guest pmurec -q spin 1000000
	assert_output ''
	run -0 guest pmurec spin 1000000
	assert_line --regexp '^\[ pmurec: Captured and wrote .* perf.data \([0-9]+ samples\) \]$'
	usual=${#lines[@]}
	run -0 guest pmurec -v spin 1000000
	assert_that "${#lines[@]} > $usual"
}

@test "-o - streams to perf, and the command's output goes to standard error" {
	needs pmu
	guest pmurec -o - -e cycles:u -c 50021 sh -c 'echo hello; spin 5000000' >stream 2>errors
	assert grep -qx hello errors
	assert_that "$(names - <stream | count '$3 == "spinner"') >= 50"
}
