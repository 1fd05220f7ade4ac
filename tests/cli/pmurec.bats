#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmurec's command line, as far as it goes without the module.

setup() {
	bats_load_library bats-support
	bats_load_library bats-assert
	PATH=$BATS_TEST_DIRNAME/../../build/bin:$PATH
	cd "$BATS_TEST_TMPDIR" || return
	echo earlier >perf.data
}

# plans TEXT ARGUMENT...: the plan made from the arguments holds TEXT.
plans() {
	run pmurec --dry-run -v "${@:2}"
	assert_success
	assert_output --partial -- "$1"
}

# refuses TEXT ARGUMENT...: a usage error of one line that holds TEXT, and no harm done.
refuses() {
	run pmurec "${@:2}"
	assert_failure 129
	assert_output --partial -- "$1"
	assert_equal "${#lines[@]}" 1
	assert_equal "$(ls -A) $(<perf.data)" "perf.data earlier"
}

@test "the default is cycles at 4000 Hz" {
	plans 'type=0 config=0x0 period=0 freq=4000 levels=0x3 contexts=0x0 precise=0 name=cycles'
}

@test "short and long options mean the same" {
	short=$(pmurec --dry-run -v -e r1c4:s -c 999 -j call -Iax -m 8 -g -a -C 0 -o x 2>&1)
	plans "$short" --event r1c4:s --count=999 --branch-filter call --intr-regs=ax \
		--mmap-pages 8 --call-graph fp --all-cpus --cpu 0 --output x
	assert_output --partial 'fields=0x40820 branches=0x2000 registers=0x1'
}

@test "options end at the command, and -I takes only an attached list" {
	plans 'registers=0xff0fff flags=0x3' -I ax -e nonsense
	plans 'registers=0x21' -I=rax,DI
}

@test "children are followed for a command and -p, but not for -t or -i" {
	plans flags=0x3 true
	plans flags=0x2 -i true
	plans flags=0x2 --per-thread true
	plans flags=0x1 -p 1 sleep 1
	plans flags=0x0 -t 1
	plans flags=0x0 -a true
	plans flags=0x0 -C 0 true
}

@test "an event's own rate overrides the option's" {
	plans 'id=1 type=0 config=0x0 period=0 freq=99 ' -c 5000 -e cycles/freq=99/,branches
	assert_output --partial 'id=2 type=0 config=0x4 period=5000 freq=0 '
}

@test "too high a frequency is lowered, with a notice, unless it is strict" {
	plans 'lowering the frequency' -e cpu-clock -F 200000
	assert_output --partial 'freq=100000 '
	refuses '100000 Hz at most' -e cpu-clock -F 200000 --strict-freq
}

@test "the ring is rounded up, and grows with the samples" {
	plans 'ring_pages=4 ' -m 3
	plans 'ring_pages=256 ' -m 1M
	plans 'ring_pages=128 '
	plans 'ring_pages=512 ' -b
}

@test "perf's command lines for TSX, BOLT and AutoFDO are accepted" {
	plans 'fields=0x64020' -e cpu/tx-abort/pp --transaction -W -g -I ./app
	plans 'branches=0x9' -e cycles:u -j any,u -a -o perf.data -- cmd
	plans 'period=500009' -e r20c4:k -a -N -B -T -P --sample-cpu --no-bpf-event -b -c 500009
}

@test "each call-graph method asks for what perf unwinds from" {
	plans 'fields=0x3020 branches=0x0 registers=0x0 flags=0x4 ' --call-graph dwarf
	assert_output --partial 'user_registers=0xff0fff user_stack=8192'
	plans 'user_registers=0x1c1 user_stack=104' --call-graph dwarf,100 --user-regs=ax -g
	plans 'fields=0x820 branches=0xc801 ' --call-graph lbr
	plans 'fields=0x800 branches=0x801 ' -j any_call,any_ret,stack
	plans 'max_stack=9 user_registers=0x0 user_stack=0' --call-graph dwarf --call-graph fp,9
	refuses 'from 1 to 65528' --call-graph dwarf,65529
	refuses 'takes no size' --call-graph lbr,8
	refuses 'to itself' --call-graph lbr -b
	refuses 'user calls only' -j stack,k
	refuses 'cannot be narrowed' -j stack,cond
}

@test "with -G or -u, a command only sets the duration" {
	plans 'flags=0x0 ' -e cycles,branches -G a, true
	plans 'flags=0x1 ' -u root true
	refuses 'more cgroups than there are events' -e cycles -G a,b
	refuses '-G does not go with' -G a -p 1
	refuses '-u does not go with' -u 0 -t 1
	refuses "no user 'no such'" -u 'no such'
}

@test "-D, -k, -z and --max-size take perf's values" {
	plans name=cycles -D 10-20,30-40 -k CLOCK_MONOTONIC -z22 --max-size 2G --buildid-mmap
	refuses 'from 20 to' -D 10-20,15-30
	refuses 'from 11 to' -D 10-10
	refuses 'a delay, or ranges' -D 10,20
	refuses "unknown clock '2'" -k 2
	refuses 'from 0 to 22' -z23
	refuses 'a size such as' --max-size lots
}

@test "misspellings get a suggestion" {
	refuses "did you mean 'ind_call'?" -j indcall
	refuses "did you mean 'instructions'?" -e instrutions
	refuses "did you mean 'transaction'?" --transactions
	refuses '--all could be --all-cpus or --all-kernel' --all
}

@test "perf's other options are refused by name" {
	refuses '-R (--raw-samples) is not supported' -aR
	refuses '--filter is not supported' --filter=x
	refuses '--overwrite is not supported' --overwrite
	refuses '-D -1 is not supported' -D -1
	refuses "unknown option '-y'" -y
	refuses '-e needs a value' -e
	refuses '--quiet takes no value' --quiet=1
}

@test "options that contradict each other are refused" {
	refuses '-c and -F' -c 1000 -F 99
	refuses 'only once' -b -j call
	refuses 'exclude each other' --all-user --all-kernel
	refuses 'can never match' --all-user -e cycles:s
}

@test "what an event cannot supply is refused, with an event that can" {
	refuses 'use -e cpu/tx-abort/pp' --transaction
	refuses 'use -e cpu/tx-abort/pp' -W -e cycles:pp
	refuses 'use -e cpu/tx-abort/pp' -W -e tx-abort
	refuses 'use -e cpu/tx-abort/pp' --transaction -e tx-commit:pp
	refuses 'precise memory event' -d
	refuses 'counted but not sampled' -e cycles-ct
	refuses 'cannot be precise' -e cycles-t:p
	refuses 'cannot be precise' -e cpu-clock:p
	refuses 'cannot sample hardirqs' -e cpu-clock:si
	refuses 'need a hardware event' -e cpu-clock -b
}

@test "values past the limits are refused" {
	refuses 'at least 2' -c 1
	refuses 'at least 10000' -e cpu-clock -c 9999
	refuses 'from 1 to 70368744177664' -c 99999999999999999999
	refuses 'the limit is 64M' -m 16385
	refuses 'from 1 to 1024' --call-graph fp,1025
	refuses 'from 0 to 8191' -C 8192
	refuses 'at most 16000' -p "$(seq -s , 16001)"
	refuses 'the limit is 32' -e "$(printf 'cycles,%.0s' {1..32})cycles"
}

@test "bad input is shown as text" {
	refuses "'\\x1b[2J\\x0a%n'" -j $'\e[2J\n%n'
}

@test "--help and -I? answer on standard output" {
	assert_regex "$(pmurec --help)" '^Usage: pmurec'
	assert_regex "$(pmurec '-I?')" 'ax bx .* r15$'
}

@test "each program's --version is the changelog's newest" {
	newest=$(sed -n '/^## /{s///p;q}' "$BATS_TEST_DIRNAME/../../CHANGELOG.md")
	for program in pmurec pmustat pmureport; do
		assert_equal "$($program --version)" "$program (pmusamp) $newest"
	done
}

@test "an answer that cannot be written is an error" {
	for question in --help --version '-I?' --list; do
		run bash -c 'pmurec "$0" >/dev/full' "$question"
		assert_failure 255
		assert_output --partial 'No space left'
	done
}

@test "without the module, nothing runs and nothing is overwritten" {
	[[ ! -d /sys/module/pmusamp ]] || skip 'the module is loaded'
	run pmurec -o perf.data touch ran
	assert_failure 255
	assert_output --partial 'insmod pmusamp.ko'
	assert_equal "$(ls -A) $(<perf.data)" "perf.data earlier"
}
