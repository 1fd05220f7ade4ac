# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154 # Quoted conditions are awk's; machine.bash sets root.
# The workloads' known answers, for the checks that more than one test file makes.

# An awk pattern for an address in the kernel's half.
export KERNEL_ADDRESS='/0xffff[89a-f]...........([^0-9a-f]|$)/'

# names [FILE]: a line for each sample, "COMM EVENT SYMBOL", as perf names it from the side-band
# records. Only user symbols have names.
names() {
	decode "${1:-perf.data}" -G -F comm,event,ip,sym | awk '{ sub(/:$/, "", $2); print $1, $2, $4 }'
}

# contexts [FILE]: a line for each sample, with the context in its RAW field. perf shows that only
# in its hex dump, where it is at 0x3c unless the sample has an address or a call chain.
contexts() {
	decode "${1:-perf.data}" -D | awk '
		BEGIN { split("task softirq hardirq unknown", name) }
		$2 == "0030:" { context = name[$15 + 1] }
		/PERF_RECORD_SAMPLE/ { print context }'
}

# registers_in WORKLOAD SYMBOL: the samples in that symbol, with their registers, after its name.
registers_in() {
	paste -d ' ' <(samples perf.data | symbolize "$1" | column 7) <(samples perf.data iregs) |
		where "/^$2/"
}

# assert_mix COLUMN FILE: the symbols in that column are `mix`'s targets, in their known shares.
assert_mix() {
	local share

	column "$1" <"$2" | where '/^target_/' >targets
	assert_that "$(count <targets) >= 1000"
	for share in 50 30 20; do
		assert_near "$(percent "/^target_$share\$/" <targets)" $share 2
	done
}

# assert_chain WORKLOAD SYMBOL FRAMES CALLER REST: in perf.data, the samples in SYMBOL have exactly
# FRAMES frames of CALLER above it, and then what the pattern REST matches.
assert_chain() {
	local frames

	frames=$(printf "$4 %.0s" $(seq "$3"))
	chains perf.data | symbolize "$1" | sed 's/\[pmusamp_test\]//g' | where "\$1 == \"$2\"" >chain
	assert_that "$(count <chain) >= 50"
	# A sample in the instructions that set up a frame misses one caller.
	assert_that "$(percent "/^$2 $frames$5/" <chain) >= 98"
}

# assert_contexts PREFIX: in perf.data, from the events PREFIXt, PREFIXs and PREFIXi, the test module's
# targets are each under the event of their own context, and under no other.
assert_contexts() {
	local pair

	samples perf.data | symbolize >named
	for pair in task:t bh_disabled:t softirq:s hardirq:i; do
		where "\$7 ~ /^${pair%:*}_target/" <named >"${pair%:*}"
		assert_that "$(count <"${pair%:*}") >= 50"
		assert_all "\$6 == \"$1${pair#*:}\"" "${pair%:*}"
	done
}

# assert_stacks_cut: perf.data is of `kwork nested`, with -j ind_call and cycles:t, :s and :i.
assert_stacks_cut() {
	local pair context

	samples perf.data brstack | symbolize >named
	for pair in task:t softirq:s hardirq:i; do
		context=${pair%:*}
		where "\$6 == \"cycles:${pair#*:}\"" <named >"$context"
		assert_that "$(count <"$context") >= 300"
		assert_that "$(percent 'NF > 7' <"$context") >= 90"

		cut -s -d ' ' -f 8- "$context" | tr ' ' '\n' | cut -d / -f 2 |
			where '/_target_/' >"$context.targets"
		assert_that "$(count <"$context.targets") >= 3000"
		assert_all "/^${context}_/" "$context.targets"
		assert_near "$(percent '/_75/' <"$context.targets")" 75 2
	done
}

# assert_all_named WORKLOAD: perf finds each of its samples a symbol. perf 6.12 has none for a
# static program's PLT, so there the file must do.
assert_all_named() {
	local size start ip file

	read -r _ _ size start _ < <(objdump -h "$root/build/bin/$1" | where '$2 == ".plt"')
	decode perf.data -G -F comm,ip,sym,dso | where "\$1 == \"$1\" && \$3 == \"[unknown]\"" >nameless
	while read -r _ ip _ file; do
		assert_regex "$file" "/$1\)$"
		assert_that "$((0x$ip - 0x$start)) >= 0 && $((0x$ip - 0x$start)) < $((0x$size))"
	done <nameless
}

# assert_short_lives_resolve: processes of about a millisecond have their names and symbols.
assert_short_lives_resolve() {
	guest pmurec -a -e cycles:u -c 20011 -- sh -c 'for i in $(seq 30); do mix 200; spin 200000; done'
	names perf.data | where '$1 == "mix" || $1 == "spin"' >named
	assert_that "$(count '$1 == "mix" && $3 ~ /^target_/' <named) >= 100"
	assert_that "$(count '$1 == "spin" && $3 == "spinner"' <named) >= 100"
	assert_all_named mix
	assert_all_named spin
	assert_none '$1 == "mix" && $3 == "spinner" || $1 == "spin" && $3 ~ /^target_/' named
}

# assert_refused STATUS PATTERN COMMAND...: it fails at once, in a line or two that match the
# pattern, and touches no file. Give pmurec the workload `touch ran`.
assert_refused() {
	local wanted=$1 pattern=$2

	shift 2
	echo earlier >perf.data
	run guest "$@"
	assert_failure "$wanted"
	assert_output --regexp "^pmurec: .*$pattern"
	assert_that "$(count <<<"${output:?}") <= 3"
	assert_equal "$(<perf.data)" earlier
	assert [ ! -e perf.data.old ]
	assert [ ! -e ran ]
}

# named_aborts [FILE]: the aborts of `tsx`, each after the name of its IP.
named_aborts() {
	paste -d ' ' <(aborts "$@" | column 1 | symbolize tsx) <(aborts "$@")
}
