#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The model's RTM and PEBS, judged by Linux's own driver. tests/workloads/tsx.c has the answers.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.
# shellcheck disable=SC2154 # The harness sets root.

load lib/harness

readonly rounds=50

# answer NAME: the count that the workload printed.
answer() {
	where "\$1 == \"$1\"" <answers | column 2
}

# counted EVENT: the count that perf stat printed.
counted() {
	awk -F , -v event="$1" '$3 == event { print $1 }' counts
}

# address_of SYMBOL [WORKLOAD]
address_of() {
	nm "$root/build/bin/${2:-tsx}" | where "\$3 == \"$1\"" | column 1 | sed 's/^0*/0x/'
}

# The watchdog would take a counter that the events need.
stat_without_watchdog() {
	echo 0 >/proc/sys/kernel/nmi_watchdog
	perf stat -x , -o counts "$@"
	echo 1 >/proc/sys/kernel/nmi_watchdog
}

all_aborts() {
	where '$1 != "commit" { sum += $2 } END { print sum }' <answers
}

@test "perf stat -T counts every transaction, and the cycles that aborts wasted" {
	needs tsx
	if perf_is_6_1; then
		events=(-T)
		# Without lock elision, which went when Architectural LBR came, -T leaves this out.
		! has arch_lbr || events+=(-e cpu/cycles-ct/)
	else
		# A later perf's -T multiplexes its events, and so only estimates them.
		events=(-e 'cycles,cpu/cycles-t/,cpu/cycles-ct/,cpu/tx-start/')
		has arch_lbr || events+=(-e cpu/el-start/)
	fi
	guest stat_without_watchdog "${events[@]}" tsx $rounds >answers

	assert_equal "$(answer commit)" $((6 * rounds))
	assert_equal "$(counted cpu/tx-start/)" $(($(all_aborts) + 6 * rounds))
	has arch_lbr || assert_equal "$(counted cpu/el-start/)" 0
	# The explicit aborts alone spin for 420 instructions a round.
	assert_that "$(counted cpu/cycles-t/) - $(counted cpu/cycles-ct/) >= 420 * $rounds"
	assert_that "$(counted cpu/cycles-ct/) >= 6 * 5 * $rounds"
	assert_that "$(counted cpu/cycles-t/) < $(counted cycles)"
}

@test "perf stat tells commits from aborts, and capacity from conflict" {
	needs tsx
	# From Ice Lake on, Linux calls the last event tx-capacity-write.
	guest stat_without_watchdog -e tx-commit,tx-abort,tx-conflict \
		-e cpu/event=0x54,umask=2,name=tx-capacity/ tsx $rounds >answers

	assert_equal "$(counted tx-commit)" $((6 * rounds))
	assert_equal "$(counted tx-abort)" "$(all_aborts)"
	assert_equal "$(counted tx-capacity)" $((3 * rounds))
	assert_equal "$(counted tx-conflict)" $((4 * rounds))
}

@test "perf record gives each abort's flags, code, weight and instruction" {
	needs tsx pebs
	guest perf_record -a -c 1 -e cpu/tx-abort/pp --transaction -W tsx $rounds >answers
	aborts reference.data >aborts.txt

	# Linux starts each CPU's counter two events short of overflow, so one abort is missed.
	local missed=$(($(all_aborts) - $(count <aborts.txt)))
	assert_that "$missed >= 0 && $missed <= $LAB_SMP"
	assert_near "$(count '$3 == "1100000006"' <aborts.txt)" $rounds $missed
	assert_near "$(count '$3 == "2200000006"' <aborts.txt)" $((2 * rounds)) $missed
	assert_near "$(count '$3 == "46"' <aborts.txt)" $((3 * rounds)) $missed
	assert_near "$(count '$3 == "3a"' <aborts.txt)" $((4 * rounds)) $missed
	# The workload takes an interrupt (flags "a") just before its system call for one.
	assert_near "$(count '$3 == "6" || $3 == "a"' <aborts.txt)" \
		$((5 * rounds + $(answer other))) $missed
	assert_that "$(count '$3 == "6"' <aborts.txt) >= 0.95 * 5 * $rounds"

	assert_none "\$3 == \"6\" && \$1 != \"$(address_of at_syscall)\"" aborts.txt
	assert_none "\$3 ~ /^11/ && \$1 != \"$(address_of at_code_11)\"" aborts.txt
	assert_none "\$3 ~ /^22/ && \$1 != \"$(address_of at_code_22)\"" aborts.txt
	assert_none '$3 ~ /^11/ && ($2 < 20 || $2 > 40)' aborts.txt
	assert_none '$3 ~ /^22/ && ($2 < 200 || $2 > 220)' aborts.txt
}

@test "branch records mark aborts, and the branches inside transactions" {
	needs tsx pebs lbr
	guest perf_record -c 1 -e cpu/tx-abort/pp -j any,u tsx 5
	branches reference.data | symbolize tsx >branches.txt

	assert_that "$(count '$1 == "at_code_22" && $5 == "A"' <branches.txt) > 0"
	assert_that "$(count '$1 == "tx_code_22" && $4 == "X"' <branches.txt) > 0"
	assert_none '$1 == "produce" && ($4 != "-" || $5 != "-")' branches.txt
}

@test "precise cycles, instructions and branches follow the workload's mix" {
	needs pebs
	guest perf_record -e cycles/period=4001/up -e cycles/period=4003/uppp \
		-e instructions/period=4007/upp -e branches/period=2003/upp mix 20000
	samples reference.data | symbolize mix >samples.txt

	for period in 4001 4003 4007 2003; do
		where "\$5 == $period && \$7 ~ /^target_/" <samples.txt >targets.txt
		assert_near "$(percent '$7 == "target_50"' <targets.txt)" 50 2
		assert_near "$(percent '$7 == "target_20"' <targets.txt)" 20 2
	done
}

@test "a precise load gives its data address" {
	needs pebs
	guest perf_record -c 11 -e "$(perf_pmu)/event=0xd0,umask=0x81/upp" -d taskset -c 0 mix 500
	decode reference.data -F addr,ip | awk '{ print "0x" $1, "0x" $2 }' >loads.txt

	# Apart from the stack, call_targets reads only its table of ten pointers.
	symbolize mix <loads.txt >names.txt
	paste names.txt loads.txt | where '$2 == "call_targets"' >table.txt
	local table slot slots=()
	table=$(address_of targets mix)
	for slot in {0..9}; do
		slots+=("$(printf %#x $((table + 8 * slot)))")
	done
	assert_equal "$(where 'length($3) < 10' <table.txt | column 3 | distinct)" "${slots[*]}"
}
