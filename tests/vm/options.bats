#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The rest of perf record's options, each beside perf's own recording.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# record_both ARGUMENT...: into perf.data and, with perf, reference.data.
record_both() {
	guest pmurec "$@"
	guest perf_record "$@"
}

# stacks FILE: a line for each sample, "COMM FUNCTION CALLER...", as perf unwinds it.
stacks() {
	decode "$1" --no-inline -F comm,ip,sym | awk -v RS= -F '\n' '{
		split($1, word, " ")
		line = word[1]
		for (i = 2; i <= NF; i++) {
			split($i, word, " ")
			line = line " " word[2]
		}
		print line
	}'
}

recordings=(reference.data perf.data)

# assert_stacks CONDITION PATTERN: in the recordings, the stacks that meet the condition match.
assert_stacks() {
	local file

	for file in "${recordings[@]}"; do
		stacks "$file" | where "$1" >"$file.stacks"
		assert_that "$(count <"$file.stacks") >= 50"
		assert_all "/$2/" "$file.stacks"
	done
}

# assert_as_many CONDITION: both files have about as many samples that meet it, and enough.
assert_as_many() {
	local theirs

	theirs=$(samples reference.data | sed -E 's, cpu_core/([^/]*)/ , \1 ,' | count "$1")
	assert_that "$theirs >= 50"
	assert_near "$(samples perf.data | count "$1")" "$theirs" "$theirs / 20"
}

# two_events: print cycles:u and instructions:u for perf, which would split each by type of core.
two_events() {
	local pmu

	pmu=$(perf_pmu)
	echo "$pmu/cpu-cycles,name='cycles:u'/u,$pmu/instructions,name='instructions:u'/u"
}

@test "--call-graph dwarf unwinds as perf's does, in a smaller file" {
	needs pmu
	record_both -e cycles:u -c 200003 --call-graph dwarf depth 3 10000000
	assert_stacks '$2 == "bottom"' '^depth bottom descend descend descend main .*_start$'
	assert_that "$(stat -c %s perf.data) < $(stat -c %s reference.data) / 2"
}

@test "--call-graph dwarf goes on from the kernel, through a library without frame pointers" {
	needs pmu
	record_both -e cycles:k -c "$(kernel_period 100003)" --call-graph dwarf,16384 \
		dd if=/dev/zero of=/dev/null bs=4k count=10000 status=none
	for file in reference.data perf.data; do
		stacks $file | where '/ (__GI_)?_*(libc_)?(read|write) /' >"$file.stacks"
		assert_that "$(count '/__libc_start_main/' <"$file.stacks") >= 50"
	done
}

@test "--call-graph dwarf copies no more than it was told to" {
	needs pmu
	record_both -e cycles:u -c 200003 --call-graph dwarf,256 depth 100 10000000
	assert_stacks '$2 == "bottom"' '^depth bottom( descend)+( [^ ]*unknown.)?$'
	assert_all 'NF > 5 && NF < 25' perf.data.stacks
}

@test "--call-graph lbr keeps each thread's calls across switches and migrations" {
	needs intel lbr
	record_both -e cycles:u -c 50021 --call-graph lbr wander 200
	has perf_call_stacks || recordings=(perf.data)
	assert_stacks '$1 == "east" && $2 == "roam"' '^east roam (roam )?east_inner east_outer main '
	assert_stacks '$1 == "west" && $2 == "roam"' '^west roam (roam )?west_inner west_outer '
	assert_that "$(samples perf.data | column 4 | distinct | wc -w) >= 2"
}

@test "--call-graph lbr does so for the whole system, and under kernel samples" {
	needs intel lbr
	guest pmurec -a -c 20011 --call-graph lbr wander 200
	stacks perf.data | where '$1 ~ /^(east|west)$/ && / roam /' >both
	assert_that "$(count '$2 == "roam"' <both) >= 500"
	assert_that "$(count '/sched_setaffinity/' <both) >= 20"
	assert_all '$0 ~ "roam " $1 "_inner " $1 "_outer "' both
}

@test "-j stack gives the open calls as branches" {
	needs intel lbr
	record_both -e cycles:u -c 200003 -j stack,u depth 3 10000000
	for file in reference.data perf.data; do
		samples $file brstack | symbolize depth | where '$7 == "bottom"' |
			sed -E 's|(/[^/ ]*)/[^ ]*|\1|g' >calls
		assert_that "$(count <calls) >= 50"
		assert_all '/ bottom descend.bottom descend.descend descend.descend main.descend /' calls
	done
}

@test "--user-regs gives user mode's registers, also in a system call" {
	needs pmu
	record_both -e cycles:u -c 200003 --user-regs=bx,r15 registers 10000000
	for file in reference.data perf.data; do
		assert_that "$(decode $file -F uregs |
			percent '/BX:0x202020202020202 +R15:0xf0f0f0f0f0f0f0f *$/') >= 98"
	done
	# Most of the kernel's time goes to read(), whose third argument is the size.
	record_both -e cycles:k -c 100003 --user-regs dd if=/dev/zero of=/dev/null bs=43210 count=8000
	for file in reference.data perf.data; do
		assert_that "$(decode $file -F uregs | count '/ DX:0xa8ca /') >= 50"
	done
}

# in_cgroups RECORDER...: spin runs in one cgroup, mix below another, and depth in neither.
in_cgroups() {
	local top=/sys/fs/cgroup

	# Until the root's controllers are first written, perf finds none of its own below it.
	echo +pids >$top/cgroup.subtree_control
	mkdir -p $top/pmusamp-one $top/pmusamp-two/below
	"$@" -- taskset -c 0 sh -c "
		(echo 0 >$top/pmusamp-one/cgroup.procs; exec spin 10000000) &
		(echo 0 >$top/pmusamp-two/below/cgroup.procs; exec mix 10000) &
		depth 1 10000000; wait"
	rmdir $top/pmusamp-one $top/pmusamp-two/below $top/pmusamp-two
}

@test "-G samples a cgroup and those below it, for each event its own" {
	needs pmu
	local options=(-c 100003 -G 'pmusamp-one,/pmusamp-two')

	guest in_cgroups pmurec -a -e cycles:u,instructions:u "${options[@]}"
	guest in_cgroups perf_record -a -e "$(two_events)" "${options[@]}"
	assert_as_many '$1 == "spin" && $6 == "cycles:u"'
	assert_as_many '$1 == "mix" && $6 == "instructions:u"'
	samples perf.data >all
	assert_all '$1 == "sh" || $1 $6 == "spincycles:u" || $1 $6 == "mixinstructions:u"' all
}

@test "-G with one name applies to every event, and a missing cgroup is refused" {
	guest in_cgroups pmurec -e cpu-clock:u,cpu-clock/name=other/u -G pmusamp-two
	samples perf.data >all
	assert_that "$(count '$1 == "mix" && $6 == "other"' <all) >= 5"
	assert_none '$1 == "spin" || $1 == "depth"' all
	rm perf.data
	assert_refused 255 "cgroup 'absent'" pmurec -G absent touch ran
}

# as_two_users RECORDER...: the user nobody already runs a shell, which then starts mix. Root spins.
as_two_users() {
	rm -f /tmp/go /tmp/ready
	mkfifo -m 666 /tmp/go /tmp/ready
	cp "$(command -v mix)" /tmp/mix
	setpriv --reuid nobody sh -c 'echo >/tmp/ready; read -r _ </tmp/go; /tmp/mix 10000; echo >/tmp/ready' &
	read -r _ </tmp/ready
	"$@" -- sh -c 'echo >/tmp/go; spin 10000000; read -r _ </tmp/ready'
}

@test "-u samples a user's processes and what they start" {
	needs pmu lab
	guest as_two_users pmurec -e cycles:u -c 100003 -u nobody
	guest as_two_users perf_record -e cycles:u -c 100003 -u nobody
	assert_as_many '$1 == "mix"'
	samples perf.data >all
	assert_none '$1 == "spin"' all
	rm perf.data
	assert_refused 255 'no process' pmurec -u 54322 touch ran
}

@test "-z compresses a file and a pipe, and loses nothing" {
	needs lbr
	guest pmurec -e cycles:u -c 20011 -b -o plain.data mix 10000
	guest pmurec -e cycles:u -c 20011 -b -z mix 10000
	written=$(sed -n 's/.*(\([0-9]*\) samples).*/\1/p' .stderr)
	assert_equal "$(samples perf.data | count)" "$written"
	assert_that "$(stat -c %s perf.data) < $(stat -c %s plain.data) / 4"
	assert_that "$(names perf.data | percent '$3 ~ /^(target_.0|call_targets)$/') >= 99"

	guest pmurec -e cycles:u -c 20011 -b -z19 -o - mix 10000 >pipe.data
	written=$(sed -n 's/.*(\([0-9]*\) samples).*/\1/p' .stderr)
	assert_that "$written >= 500"
	names - <pipe.data >named
	assert_equal "$(count <named)" "$written"
	assert_that "$(percent '$3 ~ /^(target_.0|call_targets)$/' <named) >= 99"
}

kill_compressed() {
	pmurec -z -e cpu-clock -a -g spin 100000000000 &
	wait_until larger_than perf.data 30000
	kill -KILL $!
}

@test "a compressed file is readable after kill -9" {
	guest kill_compressed
	assert_that "$(names perf.data | count '$3 == "spinner"') >= 100"
}

@test "--max-size ends the recording and the command, and the file is whole" {
	run guest pmurec -e cpu-clock --max-size 100K spin 100000000000
	assert_failure 143
	assert_output --partial 'reached --max-size'
	assert_output --partial "($(samples perf.data | count) samples)"
	assert_that "$(stat -c %s perf.data) >= 100 * 1024"
}

@test "a group's events are sampled as perf's are, and shown side by side" {
	needs pmu
	guest pmurec -c 100003 -e '{cycles:u,instructions:u}' mix 10000
	guest perf_record -c 100003 -e "{$(two_events)}" taskset -c 0 mix 10000
	assert_as_many '$6 == "cycles:u"'
	assert_as_many '$6 == "instructions:u"'
	assert_regex "$(host_perf report --stdio -s sym)" '[0-9]% +[0-9.]+% +\[\.\] target_50'
}

@test "-k chooses the clock, and perf gives times of day from any" {
	before=$(guest date +%s)
	guest pmurec -e cpu-clock -k CLOCK_REALTIME -o real.data spin 20000000
	guest pmurec -e cpu-clock -k 1 spin 20000000
	after=$(guest date +%s)
	decode real.data -F time | tr -d : >seconds
	TZ=UTC decode perf.data -F tod | date -u -f - +%s >>seconds
	assert_that "$(count <seconds) >= 20"
	assert_all "\$1 >= $before && \$1 <= $after + 1" seconds
}
