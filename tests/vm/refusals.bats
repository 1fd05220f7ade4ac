#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What pmurec refuses: each with its own message, and with an earlier perf.data untouched.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

@test "bad syntax" {
	assert_refused 129 'no-such-option' pmurec --no-such-option touch ran
	assert_refused 129 "'cylces'" pmurec -e cylces touch ran
	assert_refused 129 'modifier' pmurec -e cycles:x touch ran
	assert_refused 129 "'indcall'.*'ind_call'" pmurec -j indcall touch ran
	assert_refused 129 "'zz'" pmurec -Izz touch ran
	assert_refused 129 '(-F.*-c|-c.*-F)' pmurec -F 100 -c 100000 touch ran
}

@test "modifiers that can never match" {
	assert_refused 129 'never' pmurec -e cycles:us touch ran
	assert_refused 129 'never' pmurec -e cycles:ui touch ran
	assert_refused 129 'never' pmurec -e cycles:h touch ran
}

@test "a command that doesn't exist" {
	needs pmu
	assert_refused 255 'no-such-program' pmurec no-such-program
}

@test "a process or a CPU that doesn't exist" {
	needs pmu
	assert_refused 255 '4000000' pmurec -p 4000000 touch ran
	assert_refused 255 'CPU' pmurec -C 999 touch ran
}

@test "more events than counters" {
	needs pmu
	events=$(printf 'cpu/event=0xc4,period=%d/,' {100001..100020})
	assert_refused 255 'counters' pmurec -e "${events%,}" touch ran
}

without_module() {
	trap 'insmod "$PMUSAMP_KO"' EXIT
	rmmod pmusamp
	"$@"
}

@test "a missing module" {
	assert_refused 255 'not loaded.*(insmod|modprobe)' without_module pmurec touch ran
}

# with_capability CAPABILITY COMMAND...: as root, but with no other.
with_capability() {
	setpriv --bounding-set "-all,+$1" --inh-caps -all "${@:2}"
}

as_nobody() {
	chmod 777 .
	install "$(command -v pmurec)" /tmp/pmurec
	PATH=/tmp:$PATH setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

@test "missing privilege" {
	assert_refused 255 'CAP_PERFMON' as_nobody pmurec touch ran
	assert_refused 255 'CAP_PERFMON' with_capability net_admin pmurec touch ran
	assert_refused 255 'CAP_PERFMON' unshare --user --map-root-user pmurec touch ran
}

@test "CAP_PERFMON or CAP_SYS_ADMIN is enough" {
	for capability in perfmon sys_admin; do
		guest with_capability $capability pmurec -e cpu-clock:u spin 100000000
		assert_that "$(names | count '$3 == "spinner"') >= 10"
	done
}

under_perf() {
	perf stat -a -e instructions -o /dev/null sh -c '"$@"; echo $? >status' sh "$@"
	return "$(<status)"
}

@test "a PMU that perf holds" {
	needs pmu
	assert_refused 255 'perf' under_perf pmurec touch ran
	guest wait_until watchdog_counts
}

@test "another recording" {
	needs pmu
	assert_refused 255 '(another|already)' while_recording pmurec touch ran
	assert_that "$(samples first.data | count) > 0"
}

@test "perf is refused while pmurec holds the PMU" {
	needs pmu
	run guest while_recording perf stat -e instructions true
	assert_output --regexp '(busy|not supported)'
}
