# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The machine under test: one VM for a test file or, with TEST_HARDWARE=1, this machine itself.

root=$(realpath "${BASH_SOURCE[0]%/*}/../../..")
: "${LAB_CPU:=skylake}" "${LAB_KERNEL:=6.12}" "${LAB_SMP:=2}"
[[ $LAB_KERNEL != debug ]] || : "${TEST_TIMEOUT:=1200}"
: "${TEST_TIMEOUT:=180}"

# From a table, so that a model that loses a feature fails its tests instead of skipping them.
model_features() {
	case $1 in
	skylake) echo pmu intel lbr pebs tsx pti ;;
	icelake) echo pmu intel lbr pebs tsx ;;
	sapphirerapids) echo pmu intel lbr arch_lbr pebs tsx ;;
	alderlake) echo pmu intel lbr arch_lbr pebs hybrid ;;
	guest | old-formats) echo pmu intel pti ;;
	zen4) echo pmu lbr ;;
	zen2) echo pmu ;;
	guest-no-pmi | perfmon-v6 | none) ;;
	*) echo "model_features doesn't know the CPU model '$1'" >&2 && return 1 ;;
	esac
}

# lean: no sanitizers. mitigations: thunks beyond plain retpolines. depth_accounting: since 6.2.
# wakes: the emulated machine survives a real suspend.
# perf_call_stacks: perf's own LBR call stacks keep the calls from before a switch.
kernel_features() {
	case $1 in
	6.1) echo lean mitigations perf_call_stacks ;;
	6.12) echo lean mitigations depth_accounting wakes perf_call_stacks ;;
	newest) echo lean mitigations depth_accounting ;;
	debug) echo perf_call_stacks ;;
	esac
}

hardware_features() {
	local caps=/sys/bus/event_source/devices/cpu/caps

	[[ -d $caps ]] || caps=/sys/bus/event_source/devices/cpu_core/caps
	[[ ! -d $caps ]] || echo pmu
	! grep -qs '^[1-9]' $caps/branches || echo lbr
	! grep -qs '^[1-9]' $caps/max_precise || echo pebs
	! grep -qw GenuineIntel /proc/cpuinfo || echo intel
	! grep -qw pti /proc/cpuinfo || echo pti
	! grep -qw arch_lbr /proc/cpuinfo || echo arch_lbr
	[[ ! -d /sys/bus/event_source/devices/cpu_atom ]] || echo hybrid
	! grep -qw rtm /proc/cpuinfo || echo tsx
}

# machine_start [LAB_OPTION...]: call it from setup_file. On hardware, a file that passes options
# can't have the machine it asks for, and is skipped.
machine_start() {
	local launcher=()

	export machine=${BATS_TEST_TMPDIR:-$BATS_FILE_TMPDIR} machine_features=''
	if [[ ${TEST_HARDWARE:-} ]]; then
		(($# == 0)) || return 0
		machine_features="lean perf_call_stacks $(hardware_features | xargs)"
		launcher=(env "PATH=$root/build/bin:$PATH")
	else
		machine_features="lab $(model_features "$LAB_CPU") $(kernel_features "$LAB_KERNEL")"
		launcher=("$root/scripts/lab" --cpu "$LAB_CPU" --kernel "$LAB_KERNEL")
		launcher+=(--smp "$LAB_SMP" "$@" --)
	fi

	mkdir "$machine/work"
	mkfifo "$machine/requests" "$machine/replies"
	cd "$machine/work" || return
	setpriv --pdeathsig TERM "${launcher[@]}" "$root/tests/vm/lib/agent" \
		<"$machine/requests" >"$machine/replies" 2>"$machine/log" 3>&- 4>&- &
	export machine_pid=$! machine_requests machine_replies
	exec {machine_requests}<>"$machine/requests" {machine_replies}<"$machine/replies"

	# The first run builds QEMU, so only the lab's own time limit applies here.
	read -r -u "$machine_replies" _ || return
	guest load_test_module
}

# machine_stop: fails if the kernel warned, crashed or hung at any time since machine_start.
machine_stop() {
	[[ ${machine_pid:-} ]] || return 0
	echo >&"$machine_requests"
	wait "$machine_pid" && return
	tail -n 100 "$machine/log"
	return 1
}

# has FEATURE: whether the machine under test has it.
has() {
	[[ " $machine_features " == *" $1 "* ]]
}

# needs FEATURE...: skip the test unless the machine has them: lab, or those of the tables above.
needs() {
	local feature

	for feature; do
		has "$feature" || skip "needs $feature"
	done
}

# if_lean ASSERTION...: for a figure that depends on how much work the kernel does. The sanitizers
# add to that, and not the same amount in each run.
if_lean() {
	! has lean || "$@"
}

# kernel_period N: under the sanitizers the kernel runs about ten times the instructions. With a
# period that did not grow too, perf would sample little but its own handler.
kernel_period() {
	has lean && echo "$1" || echo $((10 * $1 + 1))
}

# perf_pmu: print what perf calls the PMU of CPU 0.
perf_pmu() {
	has hybrid && echo cpu_core || echo cpu
}

# guest COMMAND...: run a program, a function of guest.bash or one of the test file, as root in
# the current directory. Output and status pass through, and the output stays in .stdout and .stderr.
guest() {
	local status

	{
		declare -f -- "$1" || true
		echo "${*@Q}"
	} >.command
	truncate -s 0 .stdout .stderr
	echo "$PWD" >&"$machine_requests"
	if ! read -r -t "$TEST_TIMEOUT" -u "$machine_replies" status; then
		kill "$machine_pid" 2>/dev/null || true
		echo "The machine died, or took over $TEST_TIMEOUT seconds: $*" >&2
		cat .stdout .stderr >&2
		return 125
	fi
	cat .stdout
	cat .stderr >&2
	return "$status"
}

# Each test starts in an empty directory that both sides see.
enter_test_directory() {
	[[ ${machine_pid:-} ]] || skip "needs a machine booted for it"
	mkdir "$machine/work/$BATS_TEST_NUMBER"
	cd "$machine/work/$BATS_TEST_NUMBER" || return
}
