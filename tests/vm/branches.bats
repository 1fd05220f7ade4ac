#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Branch filters in user mode, beside perf's on the same workload.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# sites FILE: which of the workload's branches are in a recording. Interrupts can hit anywhere.
sites() {
	branches "$1" | symbolize branches | awk '
		$1 ~ /^site_/ && $2 ~ /^(to_|entry_SYSCALL)/ { print substr($1, 6) ">" $2 }
		tolower($1) ~ /sysret/ && $2 == "to_sysret" { print "sysret>" $2 }' | distinct
}

# pairs SITE...: the same for these branches of the workload.
pairs() {
	local site

	for site; do
		[[ $site == syscall ]] && echo 'syscall>entry_SYSCALL_64' || echo "$site>to_$site"
	done | distinct
}

# Only a sample in the kernel can have the way in: by the return, other branches have replaced it.
record_both() {
	local options=(-e cycles:u -c 2003)

	[[ $1 != *,k ]] || options=(-e cycles -c "$(kernel_period 2003)")
	guest pmurec "${options[@]}" -j "$1" branches 100000
	guest perf_record "${options[@]}" -j "$1" branches 100000
}

# assert_filter FILTER SITE...: we and perf keep just those branches.
assert_filter() {
	local perfs

	needs lbr
	record_both "$1"
	perfs=$(sites reference.data)
	# Some kernels show perf the source of a sysret, a kernel address, even without k.
	[[ $1 == *,k ]] || perfs=${perfs/ sysret>to_sysret/}
	shift
	assert_equal "$(sites perf.data)" "$perfs"
	assert_equal "$(sites perf.data)" "$(pairs "$@")"
}

every_user_site=(call zero_call ind_call ret ind_ret jmp ind_jmp cond random loop)

@test "-j any,u, with perf's types and flags" {
	assert_filter any,u,save_type "${every_user_site[@]}"
	for file in perf.data reference.data; do
		branches $file | symbolize branches | where '/^site_.* to_/' >$file.branches
		assert_all '$3 ~ /^[PM]$/' $file.branches
		percent '$6 > 0' <$file.branches >$file.timed
		awk '{ print $1 "=" $7 }' $file.branches | distinct >$file.types
	done
	assert_equal "$(<perf.data.types)" "$(<reference.data.types)"
	assert_near "$(<perf.data.timed)" "$(<reference.data.timed)" 10
	assert grep -q 'site_ind_call=IND_CALL' perf.data.types
}

@test "-j any_call,u" {
	assert_filter any_call,u call zero_call ind_call
}

@test "-j any_ret,u" {
	assert_filter any_ret,u ret ind_ret
}

@test "-j call,u" {
	assert_filter call,u call zero_call
}

@test "-j ind_call,u" {
	assert_filter ind_call,u ind_call
}

@test "-j ind_jmp,u" {
	assert_filter ind_jmp,u ind_jmp
}

@test "-j cond,u" {
	assert_filter cond,u cond random loop
}

@test "-j any_call,any_ret,u,k has the way into the kernel and out" {
	assert_filter any_call,any_ret,u,k call zero_call ind_call ret ind_ret syscall sysret
}

@test "-j call,u,k keeps system calls, which perf leaves out" {
	needs lbr
	record_both call,u,k
	assert_equal "$(sites reference.data)" "$(pairs call zero_call)"
	assert_equal "$(sites perf.data)" "$(pairs call zero_call syscall)"
}

@test "filters add up, and hv adds nothing" {
	needs lbr
	guest pmurec -e cycles:u -c 1009 -j ind_jmp,ind_call,cond,u,hv branches 30000
	assert_equal "$(sites perf.data)" "$(pairs ind_jmp ind_call cond random loop)"
}

@test "-b takes the event's levels, and -j u alone is any,u" {
	needs lbr
	for options in '-e cycles:u -b' '-e cycles -j u'; do
		# shellcheck disable=SC2086 # Several words.
		guest pmurec $options -c 10007 branches 100000
		assert_equal "$(sites perf.data)" "$(pairs "${every_user_site[@]}")"
		branches >all
		assert_none "$KERNEL_ADDRESS" all
	done
}

@test "-j k keeps only branches into the kernel" {
	needs lbr
	guest pmurec -e cycles -c 10007 -j k branches 100000
	branches >all
	assert_all "\$2 ~ $KERNEL_ADDRESS" all
}

@test "pmurec -j call -e cycles has calls at both levels" {
	needs lbr
	guest pmurec -j call -e cycles branches 2000000
	assert_equal "$(sites perf.data | sed 's/ syscall[^ ]*//')" "$(pairs call zero_call)"
	assert_that "$(branches | count "\$1 ~ $KERNEL_ADDRESS") > 0"
}

@test "no_flags and no_cycles leave those out" {
	needs lbr
	guest pmurec -e cycles:u -c 10007 -j any,no_flags,no_cycles branches 100000
	assert_equal "$(sites perf.data)" "$(pairs "${every_user_site[@]}")"
	branches >all
	assert_all '$3 == "-" && $6 == 0' all
}

@test "a stack is full, in order and newest first" {
	needs lbr
	guest pmurec -e cycles:u -c 10007 -j any_call,any_ret branches 100000
	samples perf.data brstack | symbolize branches | where '$7 ~ /^(site|to)_/' |
		cut -d ' ' -f 8- | sed -E 's|/[^ ]*||g; s/site_//g' >stacks
	assert_that "$(percent '/ zero_call ind_ret ind_call ret call zero_call /' <stacks) >= 90"
	assert_none '/ ind_call ind_ret /' stacks
}

@test "-j ind_call finds a known mix of targets" {
	needs lbr
	guest pmurec -e cycles:u -c 50021 -j ind_call mix 10000
	branches | symbolize mix >calls
	assert_mix 2 calls
	# AMD has only 16 entries, and marks some of them for dropping.
	depth=16
	has intel || depth=12
	assert_that "$(samples perf.data brstack | percent "NF >= 7 + $depth") >= 75"
}

@test "a stack holds only branches of the sampled task" {
	needs lbr
	for target in --all-cpus --quiet; do
		guest pmurec $target -e cycles:u -c 20011 -j ind_call pingpong 2000
		samples perf.data brstack | symbolize pingpong >all
		for pair in ping:pong pong:ping; do
			where "\$1 == \"${pair%:*}\" && \$7 ~ /_target/" <all >own
			assert_that "$(count <own) >= 200"
			assert_that "$(percent "/\\/${pair%:*}_target/" <own) >= 90"
			assert_none "/${pair#*:}_target/" own
		done
	done
}

@test "the summary says when retpolines thin the stacks out, and only then" {
	needs lab lbr
	run -0 guest cat /sys/devices/system/cpu/vulnerabilities/spectre_v2
	assert_output --partial Retpolines
	for options in '-e cycles:s -j ind_call' '-e cycles:u -j ind_jmp,k'; do
		# shellcheck disable=SC2086 # It is several words.
		run -0 guest pmurec $options true
		assert_output --regexp 'Captured.*retpolines'
	done
	for options in '-e cycles:u -j ind_call' '-j ind_call,u' '-j any,ind_call' '-j cond'; do
		# shellcheck disable=SC2086
		run -0 guest pmurec $options true
		refute_output --partial retpolines
	done
}
