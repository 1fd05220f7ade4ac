# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# More functions for the commands that stress tests run on the machine under test.

# statistic NAME: one of the PMU model's own counts.
statistic() {
	local name value

	while read -r name value; do
		[[ $name != "$1" ]] || echo "$value"
	done <<<"$(labstat)"
}

# without_watchdog COMMAND...: so that nothing else programs a counter meanwhile.
without_watchdog() (
	trap 'echo 1 >/proc/sys/kernel/nmi_watchdog' EXIT
	echo 0 >/proc/sys/kernel/nmi_watchdog
	"$@"
)

count_overflows() {
	local before

	before=$(statistic overflows)
	"$@"
	echo $(($(statistic overflows) - before)) >model_overflows
}

# counted COMMAND...: leave the model's count of its overflows in the file model_overflows.
counted() {
	without_watchdog count_overflows "$@"
}

list_registers_around() {
	{ labstat --registers && labstat | grep _faults; } >registers.before
	"$@"
	{ labstat --registers && labstat | grep _faults; } >registers.after
}

# watched COMMAND...: list the PMU's control registers and faulting accesses before and after it.
watched() {
	without_watchdog list_registers_around "$@"
}

# open_gate NAME: make a FIFO at which one process can wait for another, at no cost in CPU time.
open_gate() {
	rm -f "/tmp/$1"
	mkfifo "/tmp/$1"
}

# start_recorder ARGUMENT...: record in the background until finish_recorder, and set `recorder`.
start_recorder() {
	open_gate began
	open_gate finish
	exec 5<>/tmp/finish
	pmurec "$@" sh -c 'echo >&6; read -r _ <&5' 6>/tmp/began &
	recorder=$!
	read -r </tmp/began
}

finish_recorder() {
	echo >&5
	wait "$recorder"
}

# recording_during 'OPTION...' COMMAND...: record the whole system while this shell runs COMMAND.
recording_during() {
	local options

	read -ra options <<<"$1"
	start_recorder -a "${options[@]}"
	"${@:2}"
	finish_recorder
}

# kilobytes FILE NAME...: print those figures. Starting awk can take seconds under heavy sampling.
kilobytes() {
	local name value figures=()

	while read -r name value _; do
		[[ " ${*:2} " != *" ${name%:} "* ]] || figures+=("$value")
	done <<<"$(<"$1")"
	echo "${figures[*]}"
}

# kernel_memory: print the kB of unreclaimable slab, and of vmalloc'ed pages.
kernel_memory() {
	kilobytes /proc/meminfo SUnreclaim VmallocUsed
}

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

# set_online CPU 0|1
set_online() {
	echo "$2" >"/sys/devices/system/cpu/cpu$1/online"
}

# in_memory COMMAND...: run it in a tmpfs, which is much faster, and bring its recordings back.
in_memory() {
	local directory

	directory=$(mktemp -d)
	env -C "$directory" "$@"
	find "$directory" -name '*.data' -exec cp -t . {} +
	rm -r "$directory"
}
