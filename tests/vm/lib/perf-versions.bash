# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Where Debian 13's perf differs from Debian 12's, whose layout pmureport has.

perf_is_6_1() {
	[[ $(perf --version) == *' 6.1.'* ]]
}

# diff_with_perf FILE [OPTION...]: compare the input with that listing by perf script. Later perfs
# pad ids further, and end each branch with whether it was speculative.
diff_with_perf() {
	if perf_is_6_1; then
		diff "$@" -
	else
		diff -b <(sed -E 's|(/[0-9]+/[A-Z_]*)/[-A-Z_]+|\1|g' "$1") -
	fi
}
