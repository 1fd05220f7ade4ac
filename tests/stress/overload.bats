#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# More samples than the machine, the ring, the socket or the disk can take.
# shellcheck disable=SC2016,SC2154 # The conditions are awk's; start_recorder sets recorder.

load lib/stress

# every_counter LEVELS: an event for each counter. Equal events would share one, so periods differ.
every_counter() {
	local general fixed names=(branches instructions cycles) events=() i

	read -r general fixed < <(guest count-counters)
	((fixed < 3)) || events+=("ref-cycles/period=2/$1")
	for ((i = 0; ${#events[@]} < general + fixed; i++)); do
		events+=("${names[i % 3]}/period=$((2 + i / 3))/$1")
	done
	(IFS=, && echo "${events[*]}")
}

# flood ROUNDS TURNS OPTION...: the rings are large, so that a counter which has gone silent can be
# told from one whose samples were lost.
flood() {
	pmurec -m 8192 "${@:3}" roam "$1" "$2" 50
}

# assert_none_silent EVENTS: after `flood`, each has samples on each CPU from the last round.
assert_none_silent() {
	where '$1 == "series"' <facts >series
	assert_equal "$(count <series)" $((LAB_SMP * $1))
	assert_all "\$5 > $(fact last_round)" series
}

# assert_survives_flood LEVELS [OPTION]
assert_survives_flood() {
	local events settings

	events=$(every_counter "$1")
	settings=$(guest sysctl -a -r '^kernel.perf_')
	# shellcheck disable=SC2046 # all_fields gives several words.
	run -0 stress counted flood "$(size 2 4)" 20000 -e "$events" $(all_fields) "${@:2}"
	assert_output --regexp 'throttled [1-9]'
	assert_accounted
	assert_that "$(fact throttles) > 0"
	assert_equal "$(fact throttle_records) $(fact unthrottle_records)" \
		"$(fact throttles) $(fact throttles)"
	assert_none_silent "$(tr , '\n' <<<"$events" | count)"

	assert_equal "$(guest sysctl -a -r '^kernel.perf_')" "$settings"
	guest pmurec -e instructions:u -c 2000003 spin 21000000
	assert_that "$(samples | count) >= 21 - $LAB_SMP"
}

@test "the smallest period on every counter, in user mode" {
	assert_survives_flood u
}

@test "the smallest period on every counter, in kernel mode" {
	assert_survives_flood k -a
}

@test "the smallest period on every counter, in both modes" {
	assert_survives_flood uk -a
}

@test "the smallest precise period" {
	needs pebs
	for fields in '' "$(all_fields)"; do
		# shellcheck disable=SC2086 # There may be several words, or none.
		stress counted flood "$(size 2 4)" 1000 -e instructions:upp -c 1 $fields
		assert_accounted
		assert_none_silent 1
	done
}

# stop_and_go ROUNDS
stop_and_go() {
	for ((round = 0; round < $1; round++)); do
		kill -STOP "$recorder"
		roam 1 $((200000 + RANDOM * 10))
		kill -CONT "$recorder"
		roam 1 $((1 + RANDOM))
	done
}

@test "a recorder that is stopped and resumed accounts for every overflow" {
	stress counted recording_during '-m 2 --socket-buffer 8k -g -I -c 5003 -e cycles:u,branches:t' \
		stop_and_go "$(size 3 30)"
	assert_accounted
	assert_that "$(fact lost) > 0"
}

@test "a one-page ring accounts for every overflow" {
	stress counted pmurec -a -m 1 -I -c 2003 -e cycles,instructions:u roam "$(size 2 20)" 200000
	assert_accounted
	assert_that "$(fact lost) > 0"
}

@test "a tiny socket buffer accounts for every overflow" {
	stress counted pmurec -a --socket-buffer 1 -g -c 5003 -e cycles:s,branches \
		roam "$(size 2 20)" 200000
	assert_accounted
	assert_that "$(fact filtered) > 0"
}

# The pipe's reader takes nothing while the work runs, and then little at a time.
through_slow_pipe() {
	open_gate worked
	set -o pipefail
	pmurec -o - -m 2 --socket-buffer 8k -I -c 5003 -e cycles:u \
		sh -c "roam $1 1000000; echo >/tmp/worked" |
		{ dd bs=100k count=1 iflag=fullblock status=none && read -r </tmp/worked &&
			dd bs=509 status=none; } >/tmp/stream
	mv /tmp/stream perf.data
}

@test "a slow pipe accounts for every overflow" {
	stress counted through_slow_pipe "$(size 3 10)"
	assert_accounted
	assert_that "$(fact lost) > 0"
}

# Starts a program while its CPU's side-band ring is full, and lets it work once that has drained.
describe_late() {
	kill -STOP "$recorder"
	taskset -c 1 storm rename 10000
	taskset -c 1 spin 1000000000000 &
	wait_until grep -qx spin /proc/$!/comm
	kill -CONT "$recorder"
	wait_until grep -qa bin/spin perf.data
	wait_until larger_than perf.data $(($(stat -c %s perf.data) + 30000))
	kill $!
}

@test "lost side-band records are reported, and repaired from /proc" {
	run -0 stress recording_during '--socket-buffer 8k -c 1000003 -e cycles:u' describe_late
	assert_output --regexp '[1-9][0-9]* side-band records .* lost'
	audit
	assert_that "$(fact sideband_lost) > 0"
	assert_that "$(names | count '$1 == "spin" && $3 == "spinner"') >= 50"
}

# on_small_disk BYTES COMMAND...
on_small_disk() {
	mkdir -p /tmp/disk
	mount -t tmpfs -o "size=$1" tmpfs /tmp/disk
	(cd /tmp/disk && status_of "${@:2}")
	cp /tmp/disk/perf.data .
	umount /tmp/disk
}

with_size_limit() {
	status_of prlimit "--fsize=$1" "${@:2}"
}

# assert_cut_short WRAPPER MESSAGE: endless recordings run out of room, at seeded sizes.
assert_cut_short() {
	local round bytes

	RANDOM=$STRESS_SEED
	for ((round = $(size 1 5); round; round--)); do
		bytes=$((60000 + RANDOM * 4))
		rm -f perf.data
		run -0 stress "$1" $bytes pmurec -g -c 50021 -e cycles:u spin 1000000000000
		assert_line 255
		assert_line --regexp "^pmurec: cannot write to 'perf.data': $2"
		audit
		assert_perf_agrees
		# No more than the last page, which may be partly a torn record's, is left unused.
		assert_that "$(fact bytes) >= $bytes - 4096"
		assert_that "$(names | count '$3 == "spinner"') >= 0.9 * $(fact samples)"
		guest watchdog-runs
	done
}

@test "a full disk is an error, and what was written is readable" {
	assert_cut_short on_small_disk 'No space left on device'
}

@test "a file-size limit is an error, and what was written is readable" {
	assert_cut_short with_size_limit 'File too large'
}

into_closing_pipe() {
	pmurec -o - -c 50021 -e cycles:u spin 1000000000000 | head -c 300000 >stream
	echo "${PIPESTATUS[0]}"
}

@test "a closed pipe is an error, and what was written is readable" {
	run -0 stress into_closing_pipe
	assert_line 255
	assert_line --regexp '^pmurec: cannot write .*Broken pipe'
	# The reader cut the last record short.
	audit stream --torn-end
	assert_that "$(fact bytes) >= 300000 - 100 && $(fact samples) >= 1000"
	head -c "$(fact bytes)" stream >perf.data
	assert_perf_agrees
	guest watchdog-runs
}
