# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # machine.bash sets root and machine.
# Reading recordings on the host, with stock perf, and judging the numbers.
# FILE is perf.data unless given; perf_record writes reference.data.

# host_perf ARGUMENT...: as root, perf would look for a guest's files in the mount namespace of
# whatever process has the same pid here.
host_perf() {
	local confined=(setpriv --bounding-set -sys_admin)

	((EUID == 0)) || confined=()
	"${confined[@]}" perf "$@"
}

# decode FILE OPTION...: perf script. The host's kernel symbols would be the wrong ones.
decode() {
	host_perf script --kallsyms "$root/tests/vm/lib/no-symbols" -i "$@"
}

# samples [FILE [FIELD]]: a line for each sample, "COMM PID TID CPU PERIOD EVENT 0xIP", followed
# by perf script's FIELD: brstack gives a word 0xFROM/0xTO/FLAGS... for each branch, newest first.
samples() {
	decode "${1:-perf.data}" -G -F "comm,pid,tid,cpu,period,event,ip${2:+,$2}" | awk '{
		sub("/", " ", $2)
		gsub(/[][]/, "", $3)
		$3 += 0
		sub(/:$/, "", $5)
		$6 = "0x" $6
		print
	}'
}

# branches [FILE]: a line for each branch of each sample, "0xFROM 0xTO FLAGS...".
branches() {
	samples "${1:-perf.data}" brstack | awk '{ for (i = 8; i <= NF; i++) print $i }' | tr / ' '
}

# chains [FILE]: a line for each sample, with the addresses of its call chain, innermost first.
# Only the dump has them as recorded. The highest numbers mark the kernel's part and the user's.
chains() {
	decode "${1:-perf.data}" -D | awk '
		/^\.\.\. / { in_chain = /FP chain/ }
		in_chain && $1 == "....." && $3 !~ /^fffffffffffff/ { line = line " 0x" $3 }
		/^ \.\.\. thread:/ { print substr(line, 2); line = "" }'
}

# aborts [FILE]: a line for each sample, "0xIP WEIGHT TRANSACTION", the last in hexadecimal.
aborts() {
	decode "${1:-perf.data}" -D | awk '
		/PERF_RECORD_SAMPLE/ { sub(/ period.*/, ""); ip = $NF }
		/^\.\.\. weight:/ { weight = $3 + 0 }
		/^\.\.\. transaction:/ { print ip, weight, $3 }'
}

# records TYPE [FILE]: perf's description of each record of a type, such as LOST.
records() {
	decode "${2:-perf.data}" -D | awk -v type="PERF_RECORD_$1([:( ]|\$)" '$0 ~ type'
}

# symbolize [WORKLOAD]: copy the input, naming each 0xADDRESS of the kernel or that workload.
# A module's symbols look like name[module].
symbolize() {
	if [[ ! -e $machine/symbols ]]; then
		(cd "$machine/work" && guest grep -i ' [tw] ' /proc/kallsyms) | tr -d '\t' |
			LC_ALL=C sort >"$machine/symbols"
	fi
	awk -f "$root/tests/vm/lib/symbolize.awk" \
		<([[ -z ${1:-} ]] || nm -n --defined-only "$root/build/bin/$1") "$machine/symbols" \
		naming=1 -
}

# forget_symbols: call it after loading a module.
forget_symbols() {
	rm -f "$machine/symbols"
}

# column N: print that word of each line.
column() {
	awk -v n="$1" '{ print $n }'
}

# where CONDITION: print the lines that meet an awk condition.
where() {
	awk "$1"
}

# count [CONDITION]: print how many lines meet an awk condition.
count() {
	awk "${1:-1} { n++ } END { print n + 0 }"
}

# percent CONDITION: print the share of the lines that meet it. With no lines there is none.
percent() {
	awk "$1 { n++ } END { print NR ? 100 * n / NR : \"nothing\" }"
}

# distinct: print the different lines, in order, on one line.
distinct() {
	LC_ALL=C sort -u | paste -s -d ' '
}

# assert_that EXPRESSION: of numbers, in awk's syntax, such as "$share >= 90".
assert_that() {
	# To awk, a word or a missing number would be zero.
	[[ $1 =~ ^[-+*/\(\)\<\>=\&\|.e0-9\ ]+$ ]] && awk "BEGIN { exit !($1) }" && return
	fail "expected: $1"
}

# assert_near VALUE EXPECTED TOLERANCE
assert_near() {
	assert_that "($1) >= ($2) - ($3) && ($1) <= ($2) + ($3)"
}

# assert_none CONDITION FILE: FILE has lines, and none of them meets the awk condition.
assert_none() {
	local offenders

	[[ -s $2 ]] || fail "$2 is empty"
	offenders=$(where "$1" <"$2")
	[[ $offenders ]] || return 0
	fail "$(wc -l <<<"$offenders") of $(wc -l <"$2") lines of $2 have $1, such as:
$(sed 3q <<<"$offenders")"
}

# assert_all CONDITION FILE: FILE has lines, and all of them meet the awk condition.
assert_all() {
	assert_none "!($1)" "$2"
}
