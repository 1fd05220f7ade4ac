# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Where Debian 13's perf differs from Debian 12's, whose layout pmureport has.

perf_is_6_1() {
	[[ $(perf --version) == *' 6.1.'* ]]
}

# Later perfs end each branch with whether it was speculative, and give a frame's address in
# memory, not in its file. Those agree within the page.
what_all_perfs_list() {
	sed -E 's|(/[0-9]+/[A-Z_]*)/[-A-Z_]+|\1|g; s/^\t *[0-9a-f]*([0-9a-f]{3})\b/\t\1/'
}

# diff_with_perf FILE [OPTION...]: compare the input with that listing by perf script.
diff_with_perf() {
	if perf_is_6_1; then
		diff "$@" -
	else
		what_all_perfs_list | diff -b <(what_all_perfs_list <"$1") -
	fi
}
