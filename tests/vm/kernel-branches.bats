#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Branches in a kernel without retpolines, which makes indirect calls.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

setup_file() {
	machine_start --append 'spectre_v2=off retbleed=off'
}

@test "a hardirq in a softirq on a task: each has its own calls, in their known mix" {
	needs lbr
	guest pmurec -c 50021 -e cycles:t,cycles:s,cycles:i -j ind_call kwork nested 1200
	assert_stacks_cut
}

@test "an event that names no context keeps the branches of what was interrupted" {
	needs lbr
	guest pmurec -c 50021 -e cycles:k -j ind_call kwork nested 300
	samples perf.data brstack | symbolize | where '$7 ~ /^hardirq_target/' >hardirq
	assert_that "$(percent '/softirq_target/' <hardirq) >= 25"
}

@test "cycles:s alone has no call of the task or of a nested hardirq" {
	needs lbr
	guest pmurec -c 50021 -e cycles:s -j ind_call kwork nested 300
	branches | symbolize | column 2 | where '/_target_/' >targets
	assert_that "$(count <targets) >= 2000"
	assert_all '/^softirq_/' targets
}

# in_module FILE: the different branches of the test module's burst of calls. An interrupt on a
# branch looks like that branch, so both ends must be in the module.
in_module() {
	branches "$1" | cut -d ' ' -f 1,2 | sort -u >addresses
	paste -d ' ' <(symbolize <addresses) addresses |
		where '$1 ~ /^(call_burst|task_target)/ && $2 ~ /^(call_burst|task_target)/'
}

@test "kernel filters keep the same branches as perf's" {
	needs lbr
	for filter in ind_call any_call,any_ret,cond; do
		guest pmurec -e cycles:k -c "$(kernel_period 2003)" -j $filter,k kwork task 200
		guest perf_record -e cycles:k -c "$(kernel_period 2003)" -j $filter,k kwork task 200
		in_module perf.data >ours
		assert_that "$(count '$2 ~ /^task_target/' <ours) >= 2"
		assert_equal "$(<ours)" "$(in_module reference.data)"
	done
}

@test "no branch of the NMI path is in a stack" {
	needs lbr
	# So few calls are made between two samples that the last NMI's would still be there.
	for filter in any any_call any_ret ind_call; do
		guest pmurec -e cycles:k -c 20011 -j $filter kwork depth 100 task 200
		samples perf.data brstack | symbolize | where '$7 ~ /pmusamp_test/' |
			cut -s -d ' ' -f 8- | tr ' ' '\n' >all
		assert_that "$(count <all) >= 1000"
		assert_none '/(^|[_\/])nmi[_\/]|paranoid_/' all
	done
}

@test "no branch of pmusamp.ko is in a stack" {
	needs lbr
	for options in 'cycles -j any' 'cycles:tsi -j any' 'cycles:tsi -j any_call,any_ret'; do
		# shellcheck disable=SC2086 # Several words.
		guest pmurec -c 10007 -e $options sh -c 'kwork nested 50; pingpong 300; netload 500'
		branches | symbolize >all
		assert_that "$(count <all) >= 5000"
		assert_none '/\[pmusamp\]/' all
	done
}

headline_under_load() {
	in_background pmurec -e cycles:s -j ind_call
	wait_until larger_than perf.data 0
	netload 2000
	until larger_than perf.data 600000; do
		netload 2000
	done
	kill -INT $!
	wait $! || true
}

@test "pmurec -e cycles:s -j ind_call shows the network softirq's indirect calls" {
	needs lbr
	run -0 guest headline_under_load
	refute_output --regexp '[Rr]etpoline'
	assert_equal "$(contexts | distinct)" softirq
	branches | symbolize | column 2 >targets
	for target in net_rx_action process_backlog; do
		assert grep -qx $target targets
	done
	assert_none '/^(udp_sendmsg|udp_recvmsg|loopback_xmit|hrtimer_interrupt)$/' targets
}
