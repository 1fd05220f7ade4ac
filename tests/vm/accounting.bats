#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Every overflow is written, filtered or lost, and the counts say which.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

# counted ARGUMENT...: record with -v, and print how many overflows the model saw meanwhile.
counted() {
	local before after

	trap 'sysctl -q kernel.nmi_watchdog=1' EXIT
	sysctl -q kernel.nmi_watchdog=0
	before=$(labstat | awk '$1 == "overflows" { print $2 }')
	pmurec -v "$@" 2>summary
	after=$(labstat | awk '$1 == "overflows" { print $2 }')
	echo $((after - before))
}

# tallies: from the summary, "NAME CPU OVERFLOWS WRITTEN FILTERED LOST TASK SOFTIRQ HARDIRQ".
tallies() {
	sed -En 's/^pmurec: tally [^ ]* (.*) unknown=.* name=(.*)/\2 \1/p' summary | sed -E 's/ [a-z]+=/ /g'
}

# assert_adds_up: for each event and CPU, in the summary and against the samples in the file.
assert_adds_up() {
	tallies >counts
	assert_all '$3 == $4 + $5 + $6 && $4 == $7 + $8 + $9' counts
	assert_equal "$(samples | awk '{ n[$6 " " $4]++ } END { for (k in n) print k, n[k] }' | sort)" \
		"$(awk '$2 != "all" && $4 { print $1, $2, $4 }' counts | sort)"
}

# stored_counts: the sums of overflows, filtered and lost over the CPUs' sections, in a file with
# one event. Each record holds the magic twice, and the first record has no CPU. As u64 words, a
# header of 6, an event of 2 and a CPU of 6 precede the tally.
stored_counts() {
	local start

	grep -aob PMUSAMP perf.data | awk -F : 'NR > 2 && NR % 2 == 0 { print $1 }' | while read -r start; do
		od -An -t u8 -w24 -j $((start + 8 * 14)) -N 24 perf.data
	done | awk '{ a += $1; b += $2; c += $3 } END { print a, b, c }'
}

total() {
	where '$2 == "all"' <counts | awk -v n="$1" '{ sum += $n } END { print sum }'
}

@test "overflows are the model's own count, and each is written or filtered" {
	needs lab pmu
	overflows=$(guest counted -a -c 20011 -e cycles:s,instructions:u,branches:ki \
		sh -c 'taskset -c 0 mix 5000 & taskset -c 1 kwork nested 300; wait')
	assert_adds_up
	assert_all '$2 != "all" || $4 > 0' counts
	assert_that "$(total 5) > 0"
	assert_equal "$(total 3)" "$overflows"
	assert grep -qF "$overflows overflows = $(total 4) written + $(total 5) filtered + $(total 6) lost" \
		summary
}

@test "the summary's split by context is that of the samples" {
	needs lab pmu
	guest counted -c 50021 -e cycles kwork nested 300
	assert_adds_up
	contexts >all
	assert_equal "$(total 7) $(total 8) $(total 9)" \
		"$(count /task/ <all) $(count /softirq/ <all) $(count /hardirq/ <all)"
	assert grep -qF "softirq $(printf %.1f "$(percent /softirq/ <all)")%" summary
}

@test "skid into the kernel is dropped under :u, and counted" {
	needs lab pmu
	overflows=$(guest counted -e branches:u -c 211 branches 100000)
	assert_adds_up
	assert_equal "$(total 3)" "$overflows"
	assert_that "$(total 5) > 0"
	samples >all
	assert_none "$KERNEL_ADDRESS" all
}

@test "a counter that can't match user mode doesn't count there" {
	needs lab pmu
	overflows=$(guest counted -e instructions:s -c 100003 spin 100000000)
	# User mode would give 2000.
	assert_that "$overflows < 1000"
}

@test "samples lost to a stopped recorder are counted, in the summary and in the file" {
	needs lab pmu
	overflows=$(guest counted -e cycles:u -c 10007 -I -m 4 --socket-buffer 4K \
		sh -c 'kill -STOP $PPID; spin 20000000; kill -CONT $PPID; spin 5000000')
	assert_adds_up
	assert_equal "$(total 3)" "$overflows"
	assert_that "$(total 6) > 0"
	assert_equal "$(records LOST | awk -F lost: '{ sum += $2 } END { print sum }')" "$(total 6)"
	assert_equal "$(stored_counts)" "$(total 3) $(total 5) $(total 6)"
	assert grep -q 'samples were lost' summary
}
