# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # Its users set cpu, and read the rest.
# What is measured, and against which target. docs/benchmarks.md explains the method.

all_rows=(plain callchain regs any ind_call softirq precise batched startup memory
	rate-plain rate-callchain rate-any)

# shellcheck source=tests/bench/scenarios.bash
source "${BASH_SOURCE[0]%/*}/scenarios.bash"

# pmureport's rows, which `reports` measures on the host. The large ones run only when named.
report_rows=(report-{shallow,deep}-{10k,100k} report-shallow-1m report-branches)
large_report_rows=(report-deep-1m report-{shallow,deep}-10m)

# What -I means on Skylake. On later CPUs perf's -I adds vector registers, which need PEBS.
readonly registers=--intr-regs=ax,bx,cx,dx,si,di,bp,sp,ip,flags,cs,ss,r8,r9,r10,r11,r12,r13,r14,r15

# describe ROW: set the variables below for the CPU model $cpu, or fail if there is no such row.
#   method        the function of `measure` that takes the figures
#   event         as pmurec gets it; perf_event if perf needs another
#   options       for both tools
#   workload      a command that takes a size as its last argument
#   size          enough for about 1,000 samples
#   sample_bytes  the least that a sample with what was asked for takes, on average
#   gain          the target: how many times better than perf
#   needs         the CPU feature that the row needs
#   boot          the kernel arguments that the row needs
#   smp           how many CPUs
describe() {
	local branch_gain=5 branch_bytes=760

	# On Sapphire Rapids perf decodes little. AMD keeps half as many branches.
	[[ $cpu != sapphirerapids ]] || branch_gain=3
	[[ $cpu != zen4 ]] || branch_bytes=360

	method=cost event=cycles:u perf_event='' period=20011 options=() boot='' smp=1
	workload=(mix) size=10000 sample_bytes=32 gain=2 needs=pmu

	case ${1#rate-} in
	plain) ;;
	callchain) options=(-g) workload=(depth 14) size=10000000 sample_bytes=160 ;;
	regs) options=("$registers") sample_bytes=192 gain=3 ;;
	any | ind_call)
		options=(-j "${1#rate-}") sample_bytes=$branch_bytes gain=$branch_gain needs=lbr
		;;
	softirq)
		method=load_cost event=cycles:s perf_event=cycles:k options=(-a -j ind_call)
		workload=(netload) size=3000 sample_bytes=96 gain=3 needs=lbr
		# With retpolines the kernel makes no indirect calls, and stacks would be empty.
		boot='spectre_v2=off retbleed=off'
		;;
	precise)
		event=cpu/tx-abort/pp period=11 options=(--transaction -W "$registers")
		workload=(aborter) size=11000 sample_bytes=208 needs=tsx
		;;
	batched)
		event=cpu/tx-abort/upp period=11 options=(--transaction -W)
		workload=(aborter) size=11000 sample_bytes=48 gain=1 needs=tsx
		;;
	startup) method=startup gain=10 ;;
	memory) method=memory options=("$registers" -m 1024) period=10007 size=21000 sample_bytes=192 ;;
	*) describe_scenario "$1" || return ;;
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
