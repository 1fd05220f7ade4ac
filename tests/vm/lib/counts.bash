# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reading what `pmustat -x ,` prints, without -I or -r.

# count_into FILE ARGUMENT...
count_into() {
	guest pmustat -v -x , -o "$@"
}

# part NAME EVENT [FILE]: print one of the event's fields.
part() {
	awk -F , -v name="$1" -v event="$2" '
		BEGIN {
			n = split("total unit event runtime running metric metric_unit task softirq " \
				"hardirq HI TIMER NET_TX NET_RX BLOCK IRQ_POLL TASKLET SCHED HRTIMER RCU", names, " ")
			for (i = 1; i <= n; i++)
				field[names[i]] = i
		}
		$3 == event { print $field[name] }' "${3:-counts}"
}

# assert_adds_up [FILE]: contexts to the total, and vectors to softirq, to the event and nanosecond.
assert_adds_up() {
	grep '^[0-9]' "${1:-counts}" | tr -d . | sed 's/,,/,0,/g; s/,,/,0,/g; s/ /_/g; s/,/ /g' >parts
	# shellcheck disable=SC2016 # The condition is awk's.
	assert_all 'NF == 20 && $1 == $8 + $9 + $10 &&
		$9 == $11 + $12 + $13 + $14 + $15 + $16 + $17 + $18 + $19 + $20' parts
}
