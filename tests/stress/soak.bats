#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A long recording at a high rate.
# shellcheck disable=SC2016,SC2154 # The conditions are awk's; start_recorder sets recorder.

load lib/stress

# soak SECONDS OPTION...: the work comes in bursts, so that the host is mostly idle. Prints the kB
# of the recorder's own memory, of slab and of vmalloc, twenty times.
soak() {
	local began=$SECONDS reading auditor

	open_gate stream
	audit-recording </tmp/stream >facts &
	auditor=$!
	start_recorder -a -o /tmp/stream "${@:2}"
	for ((reading = 1; reading <= 20; reading++)); do
		while ((SECONDS - began < $1 * reading / 20)); do
			roam 5 200000 250
			storm exec 2
		done
		echo "$(kilobytes "/proc/$recorder/status" RssAnon) $(kernel_memory)"
	done
	finish_recorder
	wait $auditor
}

# growth COLUMN: from the least of readings 6 to 10 to the least of the last five.
growth() {
	local early late

	early=$(sed -n 6,10p memory | column "$1" | sort -n | sed -n 1p)
	late=$(sed -n 16,20p memory | column "$1" | sort -n | sed -n 1p)
	echo $((late - early))
}

@test "memory stays flat in the recorder and in the kernel" {
	seconds=$(size 3 1200)
	# shellcheck disable=SC2046 # all_fields gives several words.
	stress counted soak "$seconds" -e cycles -c 10007 $(all_fields) >memory
	echo "# $(fact samples) samples; growth in kB: $(growth 1) $(growth 2) $(growth 3)" >&3

	assert_equal "$(fact overflows)" "$(<model_overflows)"
	assert_that "$(fact samples) >= 100 * $seconds"
	assert_equal "$(count 'NF == 3' <memory)" 20
	assert_that "$(growth 1) <= 256"
	# KASAN holds freed memory back, and there kmemleak gives the verdict.
	[[ $LAB_KERNEL == debug ]] || assert_that "$(growth 2) <= 1024 && $(growth 3) <= 256"
}
