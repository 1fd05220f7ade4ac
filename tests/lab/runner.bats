#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The runner's promises, on which every other test's verdict rests.
# shellcheck disable=SC2016 # The guest's shell expands what is quoted.

bats_require_minimum_version 1.5.0

setup() {
	lab=("$BATS_TEST_DIRNAME/../../scripts/lab" --no-insmod)
	mkdir "$BATS_TEST_TMPDIR/a b,c"
	cd "$BATS_TEST_TMPDIR/a b,c" || return
}

@test "arguments, streams, files and the exit status pass through" {
	local words=("it's" '' $'two\nlines' '$HOME \ "*"') status=0

	head -c 1000000 /dev/urandom >input
	"${lab[@]}" -- sh -c 'cat; printf "[%s]" "$@" >&2; pwd >where; sleep 999 & exit 7' \
		sh "${words[@]}" <input >output 2>errors || status=$?
	((status == 7))
	cmp input output
	printf '[%s]' "${words[@]}" | cmp - errors
	[[ $(<where) == "$(pwd -P)" ]]
}

@test "a kernel warning fails the run, unless it is expected" {
	LAB_EXPECT=planned run -125 "${lab[@]}" -- \
		sh -c 'for w in planned real; do echo "<4>WARNING: $w" >/dev/kmsg; done'
	[[ ${lines[-1]} == 'lab: the kernel reported: '*'WARNING: real' ]]
}

@test "a VM that stops without a status fails the run" {
	run -125 "${lab[@]}" -- sh -c 'echo o >/proc/sysrq-trigger; sleep 999'
	[[ $output == *'no exit status came back' ]]
}

@test "the time limit fails the run" {
	LAB_TIMEOUT=1 run -125 "${lab[@]}" -- sleep 999
	[[ $output == *'timed out after 1 seconds'* ]]
}

@test "QEMU dies with a runner that is killed" {
	local qemu guest_output

	mkfifo started
	TMPDIR=$BATS_TEST_TMPDIR LAB_QEMU_OPTIONS='-pidfile qemu.pid' \
		"${lab[@]}" -- sh -c 'echo; sleep 999' >started 3>&- &
	# Kept open, or the runner would end by itself, for want of a reader.
	exec {guest_output}<started
	read -r -u "$guest_output"
	qemu=$(<qemu.pid)
	kill -KILL $!
	# A dead process that nobody has reaped still has a pid, but no executable.
	timeout 20 sh -c 'while [ -e "/proc/$1/exe" ]; do sleep 0.1; done' sh "$qemu"
}

# The host bridge's registers at 0x90 choose between RAM and ROM below 1 MB. Timers use the APIC.
@test "one CPU can use a device while another changes the memory map" {
	LAB_TIMEOUT=120 run -0 "${lab[@]}" -- taskset 1 perl -MPOSIX -MTime::HiRes=time,ualarm -e '
		open(my $bridge, "+<", "/sys/bus/pci/devices/0000:00:00.0/config") or die;
		unless (fork) {
			system("taskset -p 2 $$ >/dev/null");
			$SIG{ALRM} = "IGNORE";
			for (my $end = time + 3; time < $end;) { ualarm(1000); $spins++ for 0 .. rand 100 }
			exit;
		}
		until (waitpid(-1, WNOHANG)) {
			sysseek($bridge, 0x90, 0);
			syswrite($bridge, ++$changes % 2 ? "\x03" x 4 : "\x33" x 4) or die;
		}
		print $changes'
	((output >= 100))
}

@test "bad options are refused by name" {
	run -2 "${lab[@]}" --smp 9
	[[ $output == *"not '9'"* ]]
	run -2 "${lab[@]}" --kernel 2.6
	run -2 "${lab[@]}" --cpu z80
	[[ $output == *z80*skylake* ]]
}
