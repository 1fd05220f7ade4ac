#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# CPUs and tasks that come and go, and programs that are hard to sample.
# shellcheck disable=SC2016,SC2154 # The conditions are awk's; start_recorder sets recorder.

load lib/stress

# assert_all_cpus_sampled: in perf.data, by the one run of `roam`. Record with large rings: on the
# debug kernel the recorder falls so far behind that one CPU can lose all of that run.
assert_all_cpus_sampled() {
	samples | where '$1 == "roam"' | column 4 | sort | uniq -c >cpus
	assert_equal "$(count '$1 >= 10' <cpus)" "$LAB_SMP"
}

# Starts with CPU 1 offline, so that the module first meets it during the recording.
hotplug() {
	local cpus cpu

	cpus=$(nproc)
	set_online 1 0
	start_recorder -a "${@:2}"
	set_online 1 1
	for ((round = 0; round < $1; round++)); do
		cpu=$((1 + RANDOM % (cpus - 1)))
		# Pinned before the fork: a child could come too late, and find the CPU gone.
		taskset -pc $cpu $BASHPID >/dev/null
		spin 3000000 &
		taskset -pc 0-$((cpus - 1)) $BASHPID >/dev/null
		set_online $cpu 0
		set_online $cpu 1
		wait $!
	done
	roam 10 300000
	finish_recorder
}

@test "sampling resumes on CPUs that go offline and come back" {
	# shellcheck disable=SC2046 # all_fields gives several words.
	stress counted hotplug "$(size 2 30)" -c 200003 -m 2048 $(all_fields) \
		-e "cycles,instructions:u$(! has pebs || echo pp)"
	assert_accounted
	assert_all_cpus_sampled
}

# suspend ROUNDS DEPTH: a machine that would not wake turns back at the freezer.
suspend() {
	if [[ $2 == freezer ]]; then
		echo 0 >/sys/module/suspend/parameters/pm_test_delay
		echo freezer >/sys/power/pm_test
	fi
	for ((round = 0; round < $1; round++)); do
		spin 3000000 &
		rtcwake -m mem -s 2 >/dev/null
		wait $!
	done
	roam 10 300000
}

@test "sampling resumes after a suspend" {
	stress counted recording_during "-e cycles -c 200003 -m 2048 $(all_fields)" \
		suspend "$(size 1 5)" "$(has wakes && echo asleep || echo freezer)"
	assert_accounted
	assert_all_cpus_sampled
}

# assert_storm KIND TASKS: each task has its samples, and they resolve.
assert_storm() {
	stress counted pmurec -e instructions:u -c 50021 storm "$1" "$2"
	assert_accounted
	assert_equal "$(fact sideband_lost)" 0
	names >named
	assert_all '$1 == "storm"' named
	assert_all_named storm
	assert_that "$(count '$3 == "stormer"' <named) >= 2 * $2"
}

@test "a storm of forks" {
	tasks=$(size 30 1000)
	assert_storm fork "$tasks"
	assert_equal "$(fact forks) $(fact exits)" "$tasks $((tasks + 1))"
}

@test "a storm of execs" {
	tasks=$(size 20 500)
	assert_storm exec "$tasks"
	assert_equal "$(records COMM | count '/exec: storm/')" $((tasks + 1))
}

@test "threads that exec" {
	assert_storm thread-exec "$(size 20 300)"
}

@test "a task that reuses a target's pid is not sampled" {
	pids=$(size 10 200)
	guest storm borrow-pids "$pids" pmurec -e instructions:u -c 50021 storm lend-pids "$pids"
	samples | symbolize storm >named
	assert_that "$(count '$7 == "stormer"' <named) >= 2 * $pids"
	assert_none '$7 == "outsider"' named
}

# Each target ends at a random moment of the recorder's start, or is gone already.
fleeting_targets() {
	for ((round = 0; round < $1; round++)); do
		pmurec -q -o "command$round.data" true
		sleep "0.$((RANDOM % 4))$((RANDOM % 10))" &
		status_of pmurec -o "attached$round.data" -p $! 2>>messages
		wait
	done
}

@test "a target that exits at once" {
	stress fleeting_targets "$(size 1 15)" >statuses
	assert_all '$1 == 0 || $1 == 255' statuses
	assert_equal "$(count '$1 == 255' <statuses)" "$(count '/no (such )?process/' <messages)"
	for file in *.data; do
		audit "$file"
		assert_perf_agrees "$file"
	done
	guest watchdog-runs
}

@test "garbage, cyclic and unmapped frame pointers end the call chain" {
	stress counted pmurec -g -e instructions:u -c 200003 bad-frames "$(size 3000000 20000000)"
	assert_accounted
	assert_that "$(fact longest_chain) <= 127"
	chains | symbolize bad-frames | where '/^frame_/' >frames
	for kind in cyclic garbage unmapped untouched straddling unaligned guard kernel noncanonical; do
		assert_that "$(count "/^frame_$kind both_ways/" <frames) >= 5"
	done
	# Where there is no frame to read, least of all the kernel's, nothing is made up.
	where '$1 !~ /cyclic|garbage/' <frames >unreadable
	assert_that "$(percent '/^[a-z_]+( both_ways)?$/' <unreadable) >= 98"
}

@test "code that is unmapped under a branch record" {
	needs lbr
	rounds=$(size 30 500)
	for filter in any_call,save_type ind_call call; do
		stress counted pmurec -e instructions:u -c 100003 -j "$filter,u" vanishing-code "$rounds"
		assert_accounted
		assert_that "$(names | count '$3 == "aftermath"') >= $rounds / 4"
		branches | symbolize vanishing-code >"$filter"
	done
	# The stacks reach back past the vanished call, which is never taken for a direct one.
	assert_that "$(count '$2 ~ /mmap/' <call) >= $rounds / 4"
	assert_none '$2 == "visited"' call
}
