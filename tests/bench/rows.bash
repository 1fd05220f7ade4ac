# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # scripts/bench and the guest's scripts read these.
# What is measured, and against which target. docs/benchmarks.md explains the method.

all_rows=(plain callchain regs any ind_call softirq precise batched startup memory
	rate-plain rate-callchain rate-any)

# describe ROW: set the variables below, or fail if there is no such row.
#   method        the function of `measure` that takes the figures
#   event         as pmurec gets it; perf_event if perf needs another
#   options       for both tools
#   workload      a command that takes a size as its last argument
#   size          enough for about 1,000 samples
#   sample_bytes  the least that a sample with what was asked for takes, on average
#   gain          the target: how many times better than perf
#   boot          the kernel arguments that the row needs
describe() {
	method=cost event=cycles:u perf_event='' period=20011 options=() boot=''
	workload=(mix) size=10000 sample_bytes=32 gain=2

	case ${1#rate-} in
	plain) ;;
	callchain) options=(-g) workload=(depth 14) size=10000000 sample_bytes=160 ;;
	regs) options=(-I) sample_bytes=192 gain=3 ;;
	any) options=(-j any) sample_bytes=760 gain=5 ;;
	ind_call) options=(-j ind_call) sample_bytes=760 gain=5 ;;
	softirq)
		method=load_cost event=cycles:s perf_event=cycles:k options=(-a -j ind_call)
		workload=(netload) size=3000 sample_bytes=96 gain=3
		# With retpolines the kernel makes no indirect calls, and stacks would be empty.
		boot='spectre_v2=off retbleed=off'
		;;
	precise)
		event=cpu/tx-abort/pp period=11 options=(--transaction -W -I)
		workload=(aborter) size=11000 sample_bytes=208
		;;
	batched)
		event=cpu/tx-abort/upp period=11 options=(--transaction -W)
		workload=(aborter) size=11000 sample_bytes=48 gain=1
		;;
	startup) method=startup gain=10 ;;
	memory) method=memory options=(-j any) sample_bytes=760 ;;
	*) return 1 ;;
	esac
	[[ $1 != rate-* ]] || method=highest_rate
	[[ " ${all_rows[*]} " == *" $1 "* ]]
}

# recorder TOOL: set `record` to TOOL's command line for the row, up to the workload.
recorder() {
	case $1 in
	pmurec) record=(pmurec -e "$event") ;;
	perf) record=(perf record --no-bpf-event -B -N -e "${perf_event:-$event}") ;;
	esac
	record+=(-c "$period" "${options[@]}" -o /dev/shm/perf.data --)
}

# Keep perf from lowering its sample rate, which it does for the whole machine.
unthrottle_perf() {
	reset_perf_limits
	sysctl -q kernel.perf_cpu_time_max_percent=0
}

reset_perf_limits() {
	sysctl -q kernel.perf_cpu_time_max_percent=25 kernel.perf_event_max_sample_rate=100000
}
