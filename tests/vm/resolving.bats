#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Samples resolve, and mappings carry the right build id or none, however a program comes and goes.
# shellcheck disable=SC2016,SC2154 # The conditions in single quotes are awk's; the harness sets root.

load lib/harness

id_of() {
	readelf -n "$root/build/bin/$1" | sed -n 's/.*Build ID: //p'
}

# mappings: a line for each executable user mapping in perf.data, "NAME ID", with "none" for no id.
mappings() {
	decode perf.data --show-mmap-events -F pid | awk '/PERF_RECORD_MMAP2 [0-9].*: ..x. / {
		id = match($0, /<[0-9a-f]+>/) ? substr($0, RSTART + 1, RLENGTH - 2) : "none"
		sub(/.*: ..x. /, "")
		print $1, id
	}'
}

# assert_id PATTERN WORKLOAD: the mappings whose names match all have that workload's id.
assert_id() {
	mappings | where "\$1 ~ /$1/" >ids
	assert_all "\$2 == \"$(id_of "$2")\"" ids
}

# assert_resolved COMM SYMBOLS: 99% of that program's samples are in symbols that match.
assert_resolved() {
	HOME=$PWD names perf.data | where "\$1 == \"$1\"" >named
	assert_that "$(count <named) >= 100"
	assert_that "$(percent "\$3 ~ /^($2)\$/" <named) >= 99"
}

@test "a 32-bit program resolves, and has its id" {
	needs pmu
	guest pmurec -e cycles:u -c 50021 depth32
	assert_resolved depth32 bottom
	assert_id depth32 depth32
	assert_regex "$(perf buildid-list)" "$(id_of depth32) [^ ]*/depth32"
}

record_jit() {
	pmurec -e cycles:u -c 50021 jit 10000000
	without_kallsyms perf script -F ip,sym >listing
}

@test "code made at run time resolves through perf-PID.map" {
	needs pmu
	guest record_jit
	assert_that "$(count <listing) >= 100 && $(percent '$2 == "jitted_loop"' <listing) >= 99"
}

@test "a library that is loaded late resolves, and has its id" {
	needs pmu
	guest pmurec -e cycles:u -c 100003 latecomer "$root/build/bin/plugin" 20000000
	assert_resolved latecomer 'main|plugin_work'
	assert_near "$(percent '$3 == "plugin_work"' <named)" 50 2
	assert_id plugin plugin
}

@test "a thousand short children resolve, and each has its id" {
	needs pmu
	guest pmurec -e cycles:u -c 200003 brood 1000 spin 500000
	assert_resolved spin '[^[].*'
	assert_that "$(percent '$3 == "spinner"' <named) >= 90"
	assert_id '\/spin$' spin
	assert_equal "$(count <ids)" 1000
}

# contain WORKLOAD ARGUMENT: a script that runs it as ./box/app, in a mount namespace of its own.
# Outside, that name is another program's.
contain() {
	mkdir box
	cp "$root/build/bin/branches" box/app
	echo "mount -t tmpfs none box && cp \$(command -v $1) box/app && exec box/app $2" >contained
}

@test "a program that only a container has resolves after the container has gone" {
	needs pmu
	contain mix 50000
	guest env HOME="$PWD" pmurec -e cycles:u -c 200003 unshare --mount sh contained
	assert_id 'box\/app' mix
	assert_resolved app 'target_.0|call_targets'
	assert_equal "$(find .debug -type f | count)" 1
}

# Of two containers that already run, one is busy and the other never wakes.
record_running_containers() {
	local busy idle

	unshare --mount sh contained &
	busy=$!
	mkfifo /tmp/never
	unshare --mount sh -c 'mount -t tmpfs none box && cp "$(command -v family)" box/idle &&
		exec box/idle 1 <>/tmp/never >ready' &
	idle=$!
	wait_until grep -qx app /proc/$busy/comm
	wait_until test -s ready
	HOME=$PWD pmurec -a -e cycles:u -c 200003 "$@" -- spin 50000000
	kill $busy $idle
	rm /tmp/never ready
}

@test "of containers that already run, only the files of those that ran are copied, unless -N" {
	needs pmu
	contain spin 100000000000
	guest record_running_containers -N
	assert [ ! -e .debug ]
	guest record_running_containers
	assert_id 'box\/app' spin
	assert_id 'box\/idle' family
	assert_resolved app spinner
	assert cmp .debug/.build-id/*/*/elf "$root/build/bin/spin"
}

record_deleted() {
	cp "$(command -v spin)" /tmp/gone
	/tmp/gone 100000000000 &
	wait_until grep -qx gone /proc/$!/comm
	rm /tmp/gone
	HOME=$PWD pmurec -e cycles:u -c 100003 -p $! -- spin 50000000
}

@test "a program that was deleted while it runs resolves" {
	needs pmu
	guest record_deleted
	assert_id gone spin
	assert_resolved gone spinner
}

# The recorder is stopped meanwhile, so that it finds only the last program under that name.
replace_behind_its_back() {
	pmurec -e cpu-clock -- sh -c '
		kill -STOP $PPID
		cp "$(command -v spin)" /tmp/app && sleep 0.1 && /tmp/app 1
		cp "$(command -v branches)" /tmp/app && sleep 0.1 && /tmp/app 1
		rm /tmp/app
		cp "$(command -v mix)" /tmp/app && sleep 0.1 && /tmp/app 1
		cp "$(command -v spin)" /tmp/other && sleep 0.1 && /tmp/other 1
		cp -p "$(command -v mix)" /tmp/other
		kill -CONT $PPID'
}

@test "a program that was overwritten or replaced never gets its successor's id" {
	guest replace_behind_its_back
	assert_equal "$(mappings | where '/^.tmp/' | column 2 | xargs)" "none none $(id_of mix) none"
}

on_overlay() {
	modprobe overlay
	mkdir /tmp/{lower,upper,work,merged}
	mount -t tmpfs none /tmp/lower
	cp "$(command -v spin)" /tmp/lower
	mount -t overlay -o lowerdir=/tmp/lower,upperdir=/tmp/upper,workdir=/tmp/work none /tmp/merged
	sleep 0.1
	pmurec -e cpu-clock /tmp/merged/spin 1
}

@test "a program on overlayfs has its id" {
	needs lab
	guest on_overlay
	assert_id merged spin
}

@test "-B stores no ids" {
	guest pmurec -B -e cpu-clock spin 1
	mappings >ids
	assert_all '$2 == "none"' ids
}

@test "the recorder stays under 20 MB, with ids, copied stacks and compression" {
	guest env time -f %M -o peak pmurec -e cpu-clock -F 500 -a --call-graph dwarf -z spin 200000000
	assert_that "$(sed -n 's/.*(\([0-9]*\) samples).*/\1/p' .stderr) >= 50 && $(<peak) < 20 * 1024"
}
