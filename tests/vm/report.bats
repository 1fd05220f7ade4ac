#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmureport, on the host, finds the known answers in what the machine under test recorded.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's and jq's.

load lib/harness

report() {
	"$BATS_TEST_DIRNAME/../../build/bin/pmureport" "$@"
}

# rows TABLE JQ_FILTER OPTION...: apply the filter to each row of the first event's table.
rows() {
	report --format json "${@:3}" | jq -r ".events[0].tables.$1.rows[] | $2"
}

record_and_unload() {
	trap load_test_module EXIT
	pmurec -a -g -c 100003 -e cycles:t,cycles:s,cycles:i kwork nested 200
	rmmod pmusamp_test
}

@test "kernel and module samples get their names and contexts on another machine" {
	needs pmu
	guest record_and_unload
	rows hot 'select(.symbol | test("target_75")) | "\(.dso) \(.symbol) \(.task) \(.softirq) \(.hardirq)"' >targets
	assert_equal "$(count <targets)" 3
	assert_all '$1 == "[pmusamp_test]" && ($3 ~ /task/) == ($4 > 0) && ($3 ~ /soft/) == ($5 > 0) &&
		($3 ~ /hard/) == ($6 > 0)' targets
	report --script -G -F ip,sym,dso | where '$1 ~ /^ffffffff/' >kernel
	assert_that "$(percent '$2 == "[unknown]"' <kernel) < 1"
}

record_until_killed() {
	pmurec -a -g -e cpu-clock &
	wait_until larger_than perf.data 60000
	kill -KILL $!
	wait $! || wait_until pmurec -q -e cpu-clock -o /dev/null true
}

@test "a killed recorder's file has its kernel names, and a timer's has no hardirq share" {
	guest record_until_killed
	run report --top 0 -g
	assert_output --partial 'was not finished by its recorder'
	assert_output --partial 'hardirq not measurable'
	assert_output --partial '[k] do_idle'
}

@test "--branches finds a known mix of targets, with the call's source line" {
	needs lbr
	guest pmurec -e cycles:u -c 50021 -j ind_call mix 5000
	rows branches '"\(.site) \(.srcline) \(.target) \(.target_share)"' --branches --top 1 >targets
	assert_all '$1 ~ /^call_targets\+0x/ && $2 ~ /^mix\.c:[0-9]+$/' targets
	for share in 50 30 20; do
		assert_near "$(where "\$3 == \"target_$share\"" <targets | column 4)" $share 3
	done
}

@test "--script lists registers and branches as perf does, and --regs finds the same values" {
	needs lbr
	guest pmurec -e cycles:u -c 100003 -j any -I registers 2000000
	decode perf.data -F comm,tid,cpu,time,period,event,ip,sym,iregs,brstack >perfs
	report --script -F comm,tid,cpu,time,period,event,ip,sym,iregs,brstack | diff_with_perf perfs
	assert_equal "$(rows registers '"R12:\(.value) \(.distinct)"' --regs r12 --top 1)" \
		"$(sed -n 20p perfs | grep -o 'R12:[^ ]*') 1"
}

@test "--transactions finds known aborts and their cost" {
	needs tsx
	guest pmurec -e cpu/tx-abort/pp -c 1 --transaction -W tsx 10
	rows transactions '"\(.place) \(.cause) \(.code) \(.aborts) \(.cycles)"' --transactions >table
	assert grep -qE '^at_code_11 explicit 0x11 10 [1-9]' table
	assert grep -qE '^at_code_22 explicit 0x22 20 [1-9]' table
	assert grep -qE '^tx_capacity\+0x[0-9a-f]+ capacity-write  30 [1-9]' table
}

@test "LBR call stacks give whole stacks" {
	needs intel lbr
	guest pmurec -e cycles:u -c 100003 --call-graph lbr depth 5 3000000
	report --format folded -n >stacks
	assert_that "$(where '/;main;descend;descend;descend;descend;descend;bottom /' <stacks | column 2) >= 30"
}

# build_split_program TURNS: ./program and a shared library, with neither symbols nor frame pointers.
build_split_program() {
	local file

	echo "void inner(void) { for (volatile long i = 0; i < $1; i++); }" >library.c
	printf '%s\n' 'void inner(void);' 'static __attribute__((noinline)) int outer(void)' \
		'{ inner(); return 0; }' 'int main(void) { return outer() + 0; }' >program.c
	gcc -O1 -g -fomit-frame-pointer -shared -fPIC -o library.so library.c
	gcc -O1 -g -fomit-frame-pointer -pie -fPIE -o program program.c "$PWD/library.so"
	for file in program library.so; do
		objcopy --only-keep-debug $file $file.debug
		strip $file
	done
	objcopy --add-gnu-debuglink=program.debug program
}

# The guest's clock may lag, and a file from its future gets no build id.
record_split_program() {
	wait_until sh -c '[ "$(date +%s)" -gt "$(stat -c %Z program)" ]'
	pmurec -z -e cycles:u -c 100003 --call-graph dwarf ./program
}

@test "DWARF stacks cross stripped files with debug files, and a changed file gives no names" {
	needs pmu
	build_split_program 1000000
	guest record_split_program
	report --format folded -n >stacks
	assert_that "$(where '/;_start;.*;main;outer;inner /' <stacks | column 2) >= 30"

	id=$(readelf -n library.so | awk '/Build ID/ { print $3 }')
	mkdir -p "root/usr/lib/debug/.build-id/${id:0:2}" "root$PWD"
	mv library.so.debug "root/usr/lib/debug/.build-id/${id:0:2}/${id:2}.debug"
	cp library.so "root$PWD"
	build_split_program 1000001
	run report -s sym,srcline
	assert_output --partial "library.so' has changed since the recording"
	refute_output --partial inner
	run report -s sym,srcline --symfs root
	assert_output --regexp 'inner +library\.c:1'
}
