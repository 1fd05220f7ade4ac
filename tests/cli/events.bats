#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What event names stand for on each CPU, whichever this runs on.

setup_file() {
	"$BATS_TEST_DIRNAME/../lab/build-event-tables"
}

setup() {
	bats_require_minimum_version 1.8.0
	bats_load_library bats-support
	bats_load_library bats-assert
	root=$BATS_TEST_DIRNAME/../..
	PATH=$root/build/bin:$PATH
	on skylake
}

# on CPU: libpfm4's "perf_raw" stands for a CPU that it doesn't know.
on() {
	declare -A cpus=(
		[skylake]='GenuineIntel-6-55-4 skx'
		[icelake]='GenuineIntel-6-6A-6 icx'
		[sapphirerapids]='GenuineIntel-6-8F-8 spr'
		[alderlake]='GenuineIntel-6-97-2 perf_raw'
		[zen2]='AuthenticAMD-23-31-0 amd64_fam17h_zen2'
		[zen4]='AuthenticAMD-25-11-1 amd64_fam19h_zen4'
		[zen5]='AuthenticAMD-26-2-1 perf_raw'
	)
	export PMUSAMP_CPUID=${cpus[$1]% *} LIBPFM_FORCE_PMU=${cpus[$1]#* }
}

# means PATTERN ARGUMENT...
means() {
	run -0 pmurec --dry-run -v "${@:2}"
	assert_output --regexp "$1"
}

# refuses TEXT ARGUMENT...
refuses() {
	run -129 pmurec --dry-run "${@:2}"
	assert_output --partial -- "$1"
}

# codes EVENT: what the plan says of it, without its name.
codes() {
	pmurec --dry-run -v -e "$1" 2>&1 | sed -n 's/ name=.*//p'
}

@test "the command lines of AutoFDO's manuals work" {
	means 'config=0x20c4 period=1000003 .*levels=0x1 .*precise=3' \
		-b -e BR_INST_RETIRED.NEAR_TAKEN:uppp -c 1000003
	means 'config=0x2c4 .*precise=1' -e br_inst_retired.near_call:p
	on zen4
	means 'config=0xc4 .*levels=0x2' --pfm-events RETIRED_TAKEN_BRANCH_INSTRUCTIONS:k
}

@test "the portable names agree with the vendors' tables" {
	local cpu

	for cpu in skylake icelake sapphirerapids alderlake; do
		on $cpu
		assert_equal "$(codes taken-branches)" "$(codes BR_INST_RETIRED.NEAR_TAKEN)"
		assert_equal "$(codes dTLB-load-misses)" "$(codes DTLB_LOAD_MISSES.WALK_COMPLETED)"
		assert_equal "$(codes dTLB-store-misses)" "$(codes DTLB_STORE_MISSES.WALK_COMPLETED)"
		means 'config=0x20c4 ' -e taken-branches,dTLB-load-misses,dTLB-store-misses
	done
	for cpu in zen2 zen4 zen5; do
		on $cpu
		means 'config=0xc4 .*config=0xc4 ' -e taken-branches,EX_RET_BRN_TKN
	done
}

@test "a table's counter mask, inversion, edge and wide codes reach the config" {
	means 'config=0x180010e ' -e uops_issued.stall_cycles
	means 'config=0x10401c3 ' -e machine_clears.count
	means 'config=0x20001c3 ' -e cpu/machine_clears.count,cmask=2,edge=0/
	on zen4
	means 'config=0x1000000c7 .*config=0x1000000c7 ' -e ex_ret_msprd_brnch_instr_dir_msmtch,cpu/event=0x1c7/
}

@test "AMD's high event bits are not taken for in_tx" {
	on zen4
	means 'config=0x300000001 .*precise=3' -e r300000001:P
	refuses 'from 0 to 4095' -e cpu/event=0x1000/
	on skylake
	refuses 'counted but not sampled' -e r300000001
}

@test "a hybrid CPU's event has a code for each type of core, or counts on one" {
	on alderlake
	means 'config=0x20c4 .* efficiency_config=0xc0c4 ' -e BR_INST_RETIRED.NEAR_TAKEN
	means 'config=0x10020c4 .* efficiency_config=0x100c0c4 ' -e taken-branches/cmask=1/
	means 'config=0xc0c4 .* cores=0x2 ' -e cpu_atom/br_inst_retired.near_taken/u
	means 'type=0 .* cores=0x1 ' -e cpu_core/cycles/
	means 'config=0x81d0 .* cores=0x2 ' -e mem_uops_retired.all_loads
	refuses 'only efficiency cores have' -e cpu_core/mem_uops_retired.all_loads/
	refuses 'is a timer' -e cpu_atom/cpu-clock/
}

@test "t and i are contexts, and never reach libpfm4" {
	means 'config=0x20c4 .*contexts=0x5' --pfm-events BR_INST_RETIRED:NEAR_TAKEN:t:i
	means 'config=0x20c4 .*contexts=0x4' --pfm-events skx::br_inst_retired.near_taken.i
	PMUSAMP_EVENTS=/nonexistent means 'config=0x20c4 .*contexts=0x5' -e BR_INST_RETIRED.NEAR_TAKEN:ti
	PMUSAMP_EVENTS=/nonexistent refuses 'unknown event' -e BR_INST_RETIRED.NEAR_TAKEN.i
}

@test "--pfm-events keeps libpfm4's own attributes" {
	means 'config=0x28020c4 period=99 .*levels=0x1 contexts=0x0 precise=2' \
		--pfm-events BR_INST_RETIRED:NEAR_TAKEN:c=2:i=1:u=1:period=99:precise=2
	means 'levels=0x2 .*levels=0x2' --pfm-events '{UNHALTED_CORE_CYCLES,INSTRUCTION_RETIRED}:k'
	refuses 'another hardware thread' --pfm-events UNHALTED_CORE_CYCLES:t=1
	refuses 'did you mean -e BR_INST_RETIRED.NEAR_TAKEN' --pfm-events BR_INST_RETIRED:NEAR_TAKN
	on alderlake
	refuses 'does not know this CPU' --pfm-events BR_INST_RETIRED:NEAR_TAKEN
}

@test "what cannot be driven is refused by name, from either source" {
	for PMUSAMP_EVENTS in "$root/build/event-tables" /nonexistent; do
		export PMUSAMP_EVENTS
		refuses "'FRONTEND_RETIRED.DSB_MISS' is not supported: it needs a register" \
			-e frontend_retired.dsb_miss
		refuses 'needs a register' -e OFFCORE_RESPONSE_0.DMND_DATA_RD
		refuses 'off-core' -e LLC-load-misses
	done
	unset PMUSAMP_EVENTS
	refuses 'needs a register' -e mem_trans_retired.load_latency_gt_32:pp
	refuses 'another hardware thread' -e cpu_clk_unhalted.thread_any
	refuses 'no such event' -e L1-icache-prefetch-misses
	on sapphirerapids
	refuses 'top-down' -e topdown.slots
}

@test "a unit mask of over 8 bits is refused, not cut down to another event's" {
	cd "$BATS_TEST_TMPDIR"
	echo 'GenuineIntel-6-55,v1,made-up,core' >mapfile.csv
	printf '%s\tcpu\t0xc4\t%s\t0\t0\t0\t0\t0\tBranches\n' NARROW 0xff WIDE 0x102 >made-up.tsv
	PMUSAMP_EVENTS=. means 'config=0xffc4 ' -e narrow
	PMUSAMP_EVENTS=. refuses 'wider unit mask' -e wide
}

@test "a misspelt name gets a suggestion, and a missing table its remedy" {
	refuses "did you mean 'BR_INST_RETIRED.NEAR_TAKEN'?" -e br_inst_retird.near_taken:u
	refuses "did you mean 'taken-branches'?" -e cpu/taken_branches/
	refuses "did you mean 'cpu_atom'?" -e cpu-atom/cycles/
	refuses 'use --pfm-events, or -e BR_INST_RETIRED.NEAR_TAKEN' -e BR_INST_RETIRED:NEAR_TAKEN:k
	on zen5
	PMUSAMP_EVENTS=/nonexistent refuses 'make event-tables' -e ex_ret_brn_tkn
	PMUSAMP_EVENTS=/nonexistent means 'config=0xc4 ' -e taken-branches
}

@test "--list searches names and descriptions" {
	run -0 pmurec --list near_taken MISPREDICTED
	assert_line --regexp '^  BR_MISP_RETIRED.NEAR_TAKEN +.*mispredicted'
	refute_output --partial BR_INST_RETIRED
	run -0 pmurec --list 'llc-*'
	assert_line --regexp '^  LLC-loads +\[not supported\]'
	run -1 pmurec --list no-such-word
}

@test "--list shows each name once, and -e takes them all" {
	local cpu names

	for cpu in skylake alderlake zen4; do
		on $cpu
		names=$(pmurec --list | awk '/^  / && $1 != "cycles-ct" { print tolower($1) }')
		(($(wc -l <<<"$names") > 300))
		assert_equal "$(sort <<<"$names" | uniq -d)" ''
		xargs -n 32 <<<"$names" | tr ' ' , | xargs -n 1 pmurec --dry-run -e
	done
}

@test "generic events load neither libpfm4 nor a table" {
	# Opening this table would never return.
	mkfifo "$BATS_TEST_TMPDIR/mapfile.csv"
	run -0 timeout 20 env LD_DEBUG=files PMUSAMP_EVENTS="$BATS_TEST_TMPDIR" \
		pmurec --dry-run -e cycles:u,cpu/event=0xc4/,r20c4,taken-branches,L1-dcache-loads
	assert_output --partial libc.so
	refute_output --partial libpfm
}

@test "scripts/event-tables refuses what is no kernel's source" {
	run -1 "$root/scripts/event-tables" "$BATS_TEST_TMPDIR/tables" "$BATS_TEST_TMPDIR"
	assert_output --partial "is not a kernel's source"
}
