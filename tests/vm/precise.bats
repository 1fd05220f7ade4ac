#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Precise events, with page-table isolation on.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# Alder Lake's small cores, the odd ones, have other codes.
near_calls=r02c4
big_core=(taskset -c 0)
stores=r82d0

@test "the kernel isolates its page tables" {
	needs pebs pti
	run -0 guest cat /sys/devices/system/cpu/vulnerabilities/meltdown
	assert_output 'Mitigation: PTI'
}

# call_sites [FILE]: the IPs in the loop of `branches`.
call_sites() {
	samples "$@" | symbolize branches | column 7 | where '/^(site|to)_/' | distinct
}

@test "p, pp, ppp and P give the very instruction, as perf's pp does" {
	needs pebs
	guest perf_record -e $near_calls:upp -c 1000 "${big_core[@]}" branches 200000
	assert_equal "$(call_sites reference.data)" 'site_call site_ind_call site_zero_call'
	for modifiers in up upp uppp uP pp; do
		guest pmurec -e $near_calls:$modifiers -c 1000 "${big_core[@]}" branches 200000
		assert_equal "$modifiers: $(call_sites)" "$modifiers: $(call_sites reference.data)"
		records SAMPLE >headers
		assert_all '/\(IP, 0x400[12]\)/' headers
	done
}

@test "without p, the IP is a later one" {
	needs pebs
	guest pmurec -e $near_calls:u -c 1000 "${big_core[@]}" branches 200000
	assert_regex "$(call_sites)" to_
}

@test "-I has the registers at the event, and -d its address" {
	needs pebs
	guest pmurec -e $stores:upp -c 10007 -d -I registers 2000000
	samples perf.data iregs | where '/ AX:0x101010101010101 /' >held
	assert_that "$(count <held) >= 50"
	assert_all '/ BX:0x202020202020202 CX:0x303030303030303 DX:0x404040404040404 /' held
	assert_all '/ CS:0x33 .* R8:0x808080808080808 .* R15:0xf0f0f0f0f0f0f0f$/' held
	assert_equal "$(symbolize registers <held | column 7 | distinct)" known_registers

	decode perf.data -F addr,iregs | where '/ AX:0x101010101010101 /' >addresses
	assert_all 'index($0, " SP:0x" $1 " ")' addresses
}

@test "cycles:pp has known shares, with a period and with a frequency" {
	needs pebs
	guest pmurec -e cycles:upp -c 20011 mix 200000
	names >named
	assert_mix 3 named
	guest pmurec -e cycles:pp mix 50000
	assert_that "$(names | count '$3 ~ /^target_/') >= 100"
}

@test "batched samples keep their task and their order in time" {
	needs pebs
	guest pmurec -a -e cycles:upp -c 5003 pingpong 1000
	names 2>warnings | where '$3 ~ /^p.ng_target/' >named
	assert_equal "$(<warnings)" ''
	assert_that "$(count <named) >= 500"
	assert_all '$3 == $1 "_target"' named
}

@test "precise samples have call chains and branches" {
	needs pebs lbr
	guest pmurec -e cycles:upp -g -c 50021 depth 20 10000000
	assert_chain depth bottom 20 descend 'main '
	guest pmurec -e cycles:upp -c 50021 -j ind_call mix 10000
	branches | symbolize mix >calls
	assert_mix 2 calls
}

@test "a precise kernel sample takes its interrupt's context, and a user sample is task" {
	needs pebs
	guest pmurec -c 50021 -e cycles:ppt,cycles:pps,cycles:ppi \
		sh -c 'spin 5000000; kwork task 300 bh_disabled 300 softirq 300 hardirq 300'
	assert_contexts cycles:pp
	assert_equal "$(names | where '$3 == "spinner"' | column 2 | distinct)" cycles:ppt
}

@test "a kernel record whose interrupt comes in user mode has no context" {
	needs lab pebs
	# Of the far branches, sysret is the kernel's last instruction.
	guest pmurec -e r40c4:kpp -c 100 "${big_core[@]}" branches 2000000
	paste -d ' ' <(samples | symbolize | column 7) <(contexts) |
		where 'tolower($1) ~ /sysret/' >returns
	# Now and then an interrupt takes the CPU straight back into the kernel.
	assert_that "$(percent '$2 == "unknown"' <returns) >= 80"

	guest pmurec -e r40c4:kppt -c 100 "${big_core[@]}" branches 2000000
	assert_that "$(samples | symbolize | count 'tolower($7) ~ /sysret/') <= $(count <returns) / 5"
}

@test "a precise and an ordinary event sample side by side" {
	needs pebs
	guest pmurec -c 100003 -e cycles:upp,branches:u mix 20000
	assert_equal "$(names | where '/ target_/' | column 2 | distinct)" 'branches:u cycles:upp'
}

@test "PEBS leaves its registers as it found them" {
	needs pebs
	guest registers_around -e cycles:pp
	assert_that "$(count '$2 == "PEBS_ENABLE" && $4 != "0"' <during) > 0"
	diff before after
}

# assert_no_pebs_in_guest ENTRIES WITH_PEBS SWITCHES
assert_no_pebs_in_guest() {
	assert_that "$1 >= 200 && $3 >= 10"
	assert_equal "$2 entries with PEBS on" '0 entries with PEBS on'
}

@test "PEBS is off while a vCPU is loaded mid-recording, and on again afterwards" {
	needs pebs
	for options in '-a -e cycles:pp' '-e cycles:pp' '-a -e cycles:upp'; do
		# shellcheck disable=SC2086 # Several words.
		run -0 guest pmurec $options -e branches:k -c 50021 \
			taskset -c 0 sh -c 'mix 3000; kwork vcpu 30; spin 5000000'
		assert_output --regexp '(KVM|guest)'
		read -ra counts < <(guest vcpu_entries)
		assert_no_pebs_in_guest "${counts[@]}"

		names | where '$2 ~ /pp$/' >precise
		assert_that "$(count '$3 ~ /^target_/' <precise) >= 30"
		assert_that "$(count '$3 == "spinner"' <precise) >= 50"
		assert_equal "$(samples | symbolize | where '/ enter_guest/' | column 6 | distinct)" \
			branches:k
	done
}

# The recording lasts until the vCPU, which shares CPU 0 with a spinner, has run a while more.
record_beside_vcpu() {
	local entries=/sys/kernel/debug/pmusamp_test/vcpu_entries

	kwork vcpu 1
	taskset -c 0 kwork vcpu 1000000000 &
	wait_until grep -qE '^[0-9]{3}' $entries
	pmurec -a -e cycles:pp -c 50021 -- bash -c "
		taskset -c 0 spin 20000000
		read -r start _ <$entries
		until read -r now _ <$entries && ((now > start + 200)); do sleep 0.05; done"
	vcpu_entries
}

@test "PEBS is off for a vCPU that was there first, and on for other tasks on its CPU" {
	needs pebs
	run -0 --separate-stderr guest record_beside_vcpu
	read -ra counts <<<"$output"
	assert_no_pebs_in_guest "${counts[@]}"
	assert_that "$(names | count '$3 == "spinner"') >= 100"
}
