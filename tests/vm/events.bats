#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Events, privilege levels, and what a sample holds.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

@test "symbols have their known shares, and perf's within 2 points" {
	needs pmu
	# With 40,000 samples each, 2 points are over five standard errors of the difference.
	guest pmurec -e cycles:u -c 20011 mix 400000
	guest perf_record -e cycles:u -c 20011 mix 400000
	names >ours
	names reference.data >perfs
	assert_mix 3 ours
	for symbol in target_50 target_30 target_20 call_targets; do
		assert_near "$(percent "/ $symbol/" <ours)" "$(percent "/ $symbol/" <perfs)" 2
	done
}

@test "kernel symbols have perf's shares within 2 points" {
	needs pmu
	guest pmurec -e cycles:k -c 50021 kwork task 4000 bh_disabled 2000
	guest perf_record -e cycles:k -c 50021 kwork task 4000 bh_disabled 2000
	# How much goes to timer ticks depends on the speed of the host.
	samples | symbolize | where '/pmusamp_test/' >ours
	samples reference.data | symbolize | where '/pmusamp_test/' >perfs
	assert_that "$(count <ours) >= 1000"
	for symbol in {task,bh_disabled}_target_{75,25}; do
		assert_near "$(percent "/ $symbol/" <ours)" "$(percent "/ $symbol/" <perfs)" 2
	done
}

@test "the default event is cycles, at both levels" {
	needs pmu
	guest pmurec sh -c 'spin 20000000; kwork task 1000'
	samples | symbolize spin >named
	assert_all '$6 == "cycles"' named
	assert_that "$(count '$7 == "spinner"' <named) > 0"
	assert_that "$(count '$7 ~ /^task_target/' <named) > 0"
}

@test "u samples user mode alone, k the kernel alone, and h neither" {
	needs pmu
	guest pmurec -c 50021 -e cycles:u,cycles:k,instructions:uk,branches:uh,branches:kh \
		sh -c 'spin 10000000; kwork task 600'
	samples >all
	for event in cycles:u instructions:uk branches:uh; do
		assert_that "$(count "\$6 == \"$event\" && \$7 !~ $KERNEL_ADDRESS" <all) >= 50"
	done
	for event in cycles:k instructions:uk branches:kh; do
		assert_that "$(count "\$6 == \"$event\" && \$7 ~ $KERNEL_ADDRESS" <all) >= 50"
	done
	assert_none "\$6 ~ /:uh?\$/ && \$7 ~ $KERNEL_ADDRESS" all
	assert_none "\$6 ~ /:kh?\$/ && \$7 !~ $KERNEL_ADDRESS" all
}

@test "four kernel events with nearly equal periods all keep sampling" {
	needs pmu
	guest pmurec -e cpu/event=0xc0,period=200003,name=a/k,cpu/event=0xc0,period=200009,name=b/k \
		-e cpu/event=0xc0,period=200017,name=c/k,cpu/event=0xc0,period=200023,name=d/k \
		kwork task 6000
	samples >all
	assert_that "$(count <all) >= 1000"
	tail -n 200 all >last
	for event in a b c d; do
		assert_near "$(percent "\$6 == \"$event\"" <all)" 25 2
		assert_near "$(percent "\$6 == \"$event\"" <last)" 25 5
	done
}

@test "-I gives every user register" {
	needs pmu
	guest pmurec -I -e cycles:u -c 50021 registers 10000000
	registers_in registers known_registers >held
	assert_that "$(count <held) >= 100"
	value=0
	for name in AX BX CX DX SI DI BP R{8..15}; do
		((value += 0x0101010101010101))
		assert_all "/ $name:$(printf 0x%x $value)( |\$)/" held
	done
	assert_all 'index($0, " IP:" $8 " ") && / CS:0x33 SS:0x2b /' held
	assert_all '/ SP:0x7f.* FLAGS:0x/' held
}

@test "-I with a list gives those kernel registers alone" {
	needs pmu
	guest pmurec -Iax,DI,si,dx -e cycles:k -c 50021 kwork depth 200
	registers_in kwork kernel_bottom | cut -d ' ' -f 9- >held
	assert_that "$(count <held) >= 100"
	known='ABI:2 AX:0xa0a0a0a0a0a0a0a0 DX:0xd0d0d0d0d0d0d0d0 SI:0x5151515151515151'
	known+=' DI:0xd1d1d1d1d1d1d1d1'
	# The function's first instructions load them.
	assert_that "$(percent "\$0 == \"$known\"" <held) >= 98"
}

@test "-I alone records what perf's does" {
	needs pmu
	guest pmurec -I spin 20000000
	run -0 perf evlist -v
	assert_output --regexp 'sample_regs_intr: 0xff0fff'
	samples perf.data iregs >all
	assert_all 'NF == 7 + 1 + 20' all
}

@test "-g gives a user chain of known depth" {
	needs pmu
	guest pmurec -g -e cycles:u -c 50021 depth 20 10000000
	assert_chain depth bottom 20 descend 'main '
}

@test "-g gives a 32-bit program's chain" {
	needs pmu
	guest pmurec -g -e cycles:u -c 50021 depth32
	assert_chain depth32 bottom 12 descend _start
}

@test "-g stops a deep chain at 127 frames" {
	needs pmu
	guest pmurec -g -e cycles:u -c 200003 depth 500 20000000
	assert_chain depth bottom 125 descend 'descend$'
}

@test "-g gives a kernel chain of known depth, and then the user's" {
	needs pmu
	guest pmurec -g -e cycles:k -c 50021 kwork depth 200
	assert_chain kwork kernel_bottom 9 kernel_descend \
		'test_depth_round run_job .* entry_SYSCALL_64_after_hwframe [_a-zA-Z]*(write|syscall)'
}

# callers FILE: the kernel's part of each of those chains without the sampled IP, after its share.
# Each recorder also samples the interrupts that it causes itself, which are left out.
callers() {
	symbolize <"$1" >named
	paste "$1" named | where '!/\[pmusamp\]| perf_| asm_common_interrupt /' |
		cut -f 1 | sed -E 's/^[^ ]* ?//; s/ ?0x0000.*//' | sort | uniq -c |
		awk -v all="$(count <"$1")" '{ $1 = 100 * $1 / all; print }'
}

@test "kernel chains are the same as perf's" {
	needs pmu
	load=(sh -c 'netload 10000; kwork nested 300')
	# Any one period can keep step with the load, and pass over some of its code. On Zen 2 perf
	# counts its own handler too, and with a period near that it dwells on single instructions.
	for period in 43487 50021 57503; do
		guest pmurec -g -e cycles:k -c "$(kernel_period $period)" "${load[@]}"
		guest perf_record -g -e cycles:k -c "$(kernel_period $period)" "${load[@]}"
		chains perf.data >>ours.chains
		chains reference.data >>perfs.chains
	done
	callers ours.chains >ours
	callers perfs.chains >perfs
	for pair in ours:perfs perfs:ours; do
		# The timer's share depends on the host, but its chains are spread over all others.
		where '$1 >= 0.5' <"${pair%:*}" | cut -s -d ' ' -f 2- | sort >common
		assert_that "$(count <common) >= 10"
		assert_equal "$(cut -d ' ' -f 2- "${pair#*:}" | sort | comm -13 - common)" ''
	done
}

@test "kernel chains stay right when a module is loaded again" {
	needs pmu
	guest pmurec -g -e cycles:k -c 50021 sh -c \
		'kwork task 50; rmmod pmusamp_test; insmod "$PMUSAMP_TEST_KO"; kwork depth 200'
	forget_symbols
	assert_chain kwork kernel_bottom 9 kernel_descend 'test_depth_round run_job '
}

@test "with :u, no kernel address is in any field" {
	needs lbr
	guest pmurec -e cycles:u -c 1009 -g -I -j any sh -c 'netload 5000; branches 100000'
	samples perf.data iregs >registers
	assert_that "$(count <registers) >= 100"
	assert_none "\$7 ~ $KERNEL_ADDRESS || / (IP|SP):0xffff/ || !/ CS:0x33 /" registers
	chains >frames
	assert_none "$KERNEL_ADDRESS" frames
	branches >stacks
	assert_none "$KERNEL_ADDRESS" stacks
}

@test "long options mean what the short ones do" {
	needs lbr
	guest pmurec --event cycles:u --count 50021 --output long.data --call-graph fp \
		--branch-filter ind_call --intr-regs=ax --mmap-pages 64 --all-cpus --cpu 0-1 --quiet \
		mix 2000
	guest pmurec -e cycles:u -c 50021 -o short.data -g -j ind_call -Iax -m 64 -a -C 0-1 -q \
		mix 2000
	run -0 perf evlist -v -i long.data
	assert_output --regexp '50021.*CALLCHAIN.*BRANCH_STACK.*REGS_INTR.*IND_CALL'
	assert_output "$(perf evlist -v -i short.data)"
}
