#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Which CPUs and tasks are sampled, and the side-band records that name them.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# members: which tasks of `family` have samples, each under its own name and in its own function.
members() {
	names | where '$3 ~ /_work$/ && $3 == $1 "_work"' | column 1 | distinct
}

# bystander COMMAND...: run it while another process keeps a CPU busy.
bystander() {
	taskset -c 0 spin 1000000000000 &
	wait_until grep -qx spin /proc/$!/comm
	"$@"
}

# attach OPTION FIELD [OPTION...]: start `family`, and record the id in that field of its output
# from before its tasks begin to work until the last has ended.
attach() {
	local fifos id

	fifos=$(mktemp -d)
	mkfifo "$fifos"/{gate,ids}
	spin 1000000000000 &
	family 5000000 <"$fifos/gate" >"$fifos/ids" &
	exec 6>"$fifos/gate" 7<"$fifos/ids"
	read -r -u 7 -a id
	echo "${id[@]}" >ids
	# This holds the gate shut until the command kills it.
	sleep infinity &
	exec 6>&-
	pmurec -e cycles:u -c 50021 "$1" "${id[$2]}" "${@:3}" -- sh -c "kill $!; cat <&7"
}

@test "a command is sampled with its threads and children, and nothing else is" {
	needs pmu
	guest bystander pmurec -e cycles:u -c 50021 family 5000000
	assert_equal "$(members)" 'child early late nephew parent'
	samples >all
	assert_all '$1 ~ /^(family|parent|early|late|child|nephew)$/' all
	assert_equal "$(column 2 <all | sort -u | count)" 2
	assert_equal "$(column 3 <all | sort -u | count)" 5
	assert_equal "$(records FORK | count)" 4
	assert_equal "$(records EXIT | count)" 5
}

@test "-p samples a process's threads, old and new, and its new children" {
	needs pmu
	guest attach -p 0
	assert_equal "$(members)" 'child early late nephew parent'
	read -r pid tid <ids
	samples >all
	assert_none '$1 ~ /^(spin|sh|cat|pmurec)$/' all
	assert_equal "$(where '$1 == "early"' <all | cut -d ' ' -f 2,3 | distinct)" "$pid $tid"
}

@test "-t samples that thread alone" {
	needs pmu
	guest attach -t 1
	assert_equal "$(members)" early
	samples >all
	assert_all "\$3 == $(column 2 <ids)" all
}

watch_until_exit() {
	sh -c 'until [ -s perf.data ]; do sleep 0.1; done; exec spin 50000000' &
	pmurec -e cycles:u -c 50021 -p $!
}

@test "-p without a command follows an exec, and ends with its target" {
	needs pmu
	guest watch_until_exit
	assert_that "$(names | count '$1 == "spin" && $3 == "spinner"') >= 100"
}

two_spinners() {
	pmurec -e cycles:u -c 50021 "$@" -- \
		sh -c 'taskset -c 0 spin 5000000 & taskset -c 1 mix 5000; wait'
}

@test "-a samples every CPU, and tasks that were there before" {
	needs pmu
	guest bystander pmurec -a -e cycles:u -c 50021 taskset -c 1 mix 10000
	paste -d ' ' <(names) <(samples | column 4) >named
	assert_equal "$(where '$1 == "spin" && $3 == "spinner"' <named | column 4 | distinct)" 0
	assert_equal "$(where '$1 == "mix" && $3 ~ /^target_/' <named | column 4 | distinct)" 1
}

@test "-C samples the listed CPUs alone" {
	needs pmu
	guest two_spinners -C 1
	assert_equal "$(samples | column 4 | distinct)" 1
	assert_that "$(names | count '/ target_/') >= 50"
	guest two_spinners -C 0,1
	assert_equal "$(samples | column 4 | distinct)" '0 1'
}

@test "processes that live for a millisecond resolve" {
	needs pmu
	assert_short_lives_resolve
}

@test "shared libraries resolve" {
	needs pmu
	guest pmurec -e cycles:u -c 5003 sh -c 'seq 20000 | sort >/dev/null'
	decode perf.data -F comm,ip,dso >objects
	assert_that "$(count '$1 == "sort" && /libc\.so/' <objects) > 0"
	assert_that "$(count '$1 == "sort" && /bin\/sort/' <objects) > 0"
	assert_none '/unknown/' objects
}

# The load runs on CPU 1 after each time that it has come back.
record_through_hotplug() {
	local online=/sys/devices/system/cpu/cpu1/online

	echo "$1" >$online
	pmurec -a -e "$2" -c 100003 -j any -- sh -ec "
		echo 0 >$online; echo 1 >$online; taskset -c 1 spin 10000000
		echo 0 >$online; echo 1 >$online; taskset -c 1 mix 10000"
}

@test "a CPU that comes online is sampled, also one that was offline at the start" {
	needs lbr
	for online_at_start in 1 0; do
		guest record_through_hotplug $online_at_start cycles:u
		samples perf.data brstack | where '$4 == 1 && NF > 7' >on_cpu1
		assert_that "$(count '$1 == "spin"' <on_cpu1) >= 50"
		assert_that "$(count '$1 == "mix"' <on_cpu1) >= 50"
	done
}
