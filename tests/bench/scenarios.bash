# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # rows.bash and measure share their variables.
# The rows beyond one event's samples on one CPU, and the methods of `measure` that they need.

all_rows+=(dwarf dwarf-deep lbr kernel-chain four-events switch switch-any switch-solo
	switch-solo-any exec build startup-crowd stat-hardirq stat-softirq idle eight-cpus)

loads=$(realpath "${BASH_SOURCE[0]%/*}/loads")
readonly crowd_size=2000
readonly record_comm=3

# Besides the variables of describe():
#   units       how many switches, execs or interrupts the workload makes for each of its size
#   named_each  how many COMM records a recording must hold for each of its size
describe_scenario() {
	units=1 named_each=0

	case $1 in
	dwarf)
		# With its default buffer perf would lose samples.
		options=(--call-graph dwarf -m 2048) workload=(depth 14) size=3000000
		# pmurec stops at the top of the stack: 14 frames, the registers and the rest.
		sample_bytes=450
		;;
	dwarf-deep)
		options=(--call-graph dwarf -m 2048) workload=(depth 600) size=3000000
		sample_bytes=8192
		;;
	lbr)
		options=(--call-graph lbr) workload=(depth 14) size=10000000 sample_bytes=360
		needs='intel lbr'
		;;
	kernel-chain)
		method=kernel_cost event=cycles:k options=(-g) workload=(netload) size=1000
		sample_bytes=120
		# There perf's counters run through its handler, which would be 40% of the period.
		[[ $cpu != zen2 ]] || period=50021 size=2500
		;;
	four-events) event=cycles:u,instructions:u,branches:u,branch-misses:u size=4000 ;;
	eight-cpus)
		# Longer than the rest: the CPUs take turns, so one that waits for another spins long.
		workload=("$loads" everywhere) size=6250 smp=8
		;;
	switch*)
		method=unit_cost workload=(rally) size=2000 units=2 period=100003
		[[ $1 != *-solo* ]] || options+=(--no-inherit)
		# Both tools cut a stack at each switch, which leaves a few branches.
		[[ $1 != *-any ]] || options+=(-j any) needs=lbr sample_bytes=72
		;;
	exec) method=unit_cost workload=("$loads" loop) size=40 named_each=1 period=1000003 ;;
	build)
		method=unit_cost workload=("$loads" build) size=2 units=3 named_each=3
		period=10000019
		;;
	startup-crowd) method=startup_crowd ;;
	stat-hardirq) method=counting_cost workload=(kwork hardirq) size=500 ;;
	stat-softirq) method=counting_cost workload=(netload) size=2000 ;;
	idle) method=idle_cost workload=("$loads" medley) size=5 ;;
	*) return 1 ;;
	esac
}

# Ticks go by while the host serves a file, so what the loads execute must not come from there.
keep_programs_in_memory() {
	local directory programs file

	modprobe overlay
	for directory in /etc /usr; do
		mkdir -p "/tmp/overlay$directory"/{upper,work}
		mount -t overlay overlay $directory -o "lowerdir=$directory" \
			-o "upperdir=/tmp/overlay$directory/upper,workdir=/tmp/overlay$directory/work"
	done
	mapfile -t programs < <(type -P true bash make cc as rm mkdir && cc -print-prog-name=cc1)
	for file in /etc/ld.so.cache /usr/include/stdc-predef.h "${programs[@]}" \
		$(ldd "${programs[@]}" | grep -o '/[^ ]* (' | cut -d ' ' -f 1 | sort -u); do
		touch "$file"
	done
}

check_names() {
	local count

	read -r count _ < <(census /dev/shm/perf.data $record_comm)
	((count >= $1)) || fail "named $count processes, and $1 were expected"
}

print_per_unit() {
	echo "$((units * size * (long_factor - 1))) $instructions $reads $writes"
}

# Both tools also sample their own work in the kernel.
kernel_cost() {
	unthrottle_perf
	measure_overhead
	check_samples 99 150
	echo "$samples $instructions $reads $writes"
}

# The period is long enough for samples to cost next to nothing.
unit_cost() {
	unthrottle_perf
	measure_overhead
	check_payload
	check_names $((named_each * size * long_factor))
	print_per_unit
}

startup_crowd() {
	local idle crowd_pid

	reset_perf_limits
	options+=(-a) period=1000003
	recorder "$tool"
	crowd $crowd_size >/tmp/crowd &
	crowd_pid=$!
	until [[ -s /tmp/crowd ]]; do
		sleep 1
	done
	run /bin/true
	idle=$instructions
	run "${record[@]}" true
	kill $crowd_pid
	wait $crowd_pid
	rm /tmp/crowd
	check_names $crowd_size
	echo $((instructions - idle))
}

# Measured from inside: the tools' start-up varies by more than all the interrupts cost.
run_counted() {
	local counter=(pmustat)

	[[ $tool != perf ]] || counter=(perf stat)
	# shellcheck disable=SC2016 # For the inner shell.
	"${counter[@]}" -a -e cycles,instructions \
		sh -ec 'labstat >/tmp/before; "$@"; labstat >/tmp/after' sh "${workload[@]}" "$1" \
		&>/tmp/output || fail "${counter[*]} failed: $(</tmp/output)"
	instructions=$(spent instructions)
	reads=$(spent register_reads)
	writes=$(spent register_writes)
	samples=0
}

counting_cost() {
	measure_overhead run_counted
	print_per_unit
}

# The workload's instructions with the module loaded, after it has recorded, and without it.
idle_cost() {
	local loaded

	[[ $tool == pmurec ]] || return 0
	run pmurec -a -e cycles:s -o /dev/shm/perf.data true
	growth run_bare
	loaded=$instructions
	rmmod pmusamp
	growth run_bare
	insmod "$PMUSAMP_KO"
	echo "$loaded $instructions"
}
