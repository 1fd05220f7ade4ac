#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# Bad commands, callers without the right, and what must stay private.
# shellcheck disable=SC2016,SC2154 # The conditions are awk's; start_recorder sets recorder.

load lib/stress

# Debian's kernel would clear every allocation, and so hide a byte that we forgot.
setup_file() {
	machine_start --append 'init_on_alloc=0 slab_debug=P,kmalloc-*,skbuff_*'
}

@test "fuzzed commands harm nothing, and no reserved bit reaches a register" {
	rounds=$(size 100 3000)
	stress watched fuzz-netlink "$STRESS_SEED" "$rounds" >facts
	assert_that "$(fact started) >= $rounds / 50 && $(fact EINVAL) >= $rounds / 10"
	diff registers.before registers.after
	assert_equal "$(guest cat /sys/module/pmusamp/refcnt)" 0
}

# The port of a process's first netlink socket is its pid, plus a multiple of 2^22 from libnl.
meddle_as_each() {
	local port who

	port=$(awk -v pid="$recorder" '$2 == 16 && $3 % 4194304 == pid { print $3 }' /proc/net/netlink)
	for who in nobody namespace inherited root; do
		meddle "$port" $who >$who.answers &
		meddlers+=($!)
	done
	wait "${meddlers[@]}"
	roam 1 3000000
}

@test "other users, a user namespace and another socket can't start, stop or read a recording" {
	stress counted recording_during '-e instructions:u -c 200003' meddle_as_each
	for who in nobody namespace inherited; do
		assert_equal "$(grep -v bind $who.answers | xargs)" 'start EPERM enable EPERM stop EPERM read EAGAIN'
	done
	assert_equal "$(grep -v bind root.answers | xargs)" \
		'start EALREADY enable ENOENT stop ENOENT read EAGAIN'
	assert_equal "$(fact bind namespace.answers)" accepted

	assert_accounted
	assert_that "$(names | count '$3 == "roamer"') >= 30"
}

in_pid_namespace() {
	spin 1000000000000 &
	unshare --pid --fork --mount-proc pmurec -a -e instructions:u -c 500009 \
		sh -c 'echo $$; exec mix 10000'
}

@test "a recorder in a pid namespace sees its own pids, and no others" {
	pid=$(stress in_pid_namespace)
	assert_that "$pid < 10"
	decode perf.data -F comm,pid,tid,ip,sym >named
	assert_that "$(count "\$1 == \"mix\" && \$2 == \"$pid/$pid\" && /target_/" <named) >= 10"
	assert_that "$(count '$2 == "0/0"' <named) >= 1"
	assert_none '$2 !~ /^[0-9]\/[0-9]$/ || $1 == "spin"' named
}

# Z is the byte 0x5a, one of those that audit-recording looks for.
with_dirty_memory() {
	perl -e 'print "Z" x (32 << 20)' >/tmp/dirt
	rm /tmp/dirt
	"$@"
}

@test "no uninitialised byte reaches a record" {
	# Kernel registers can rightly hold the poison, so -I goes with user mode.
	for options in "-c 20011 -e cycles:u$(! has pebs || echo 'pp -d') $(all_fields)" \
		'-c 200003 -e cycles,cpu-clock -g' '-c 20011 -e cycles:u --call-graph dwarf'; do
		# shellcheck disable=SC2086 # There are several words.
		stress with_dirty_memory pmurec -a $options storm exec "$(size 8 100)"
		audit perf.data --poison
		assert_that "$(fact samples) >= 8 && $(fact forks) >= 8"
	done
}

# Prints the mode, owner and type of what is at each name after root has recorded to it.
record_over_traps() {
	local trap

	sysctl -q fs.protected_{symlinks,hardlinks,regular,fifos}=0
	umask 0
	mkdir -m 1777 /tmp/shared
	cd /tmp/shared || return
	echo precious >victim
	as_nobody sh -c 'ln -s victim link; ln -s victim link.old; ln -s absent dangling
		ln -s /dev/stdout stream; ln victim hard; echo bait >file'
	for trap in "$@"; do
		pmurec -q -o "$trap" true
		stat -c '%n %a %U %F' "$trap"
	done
	echo "victim $(<victim)"
	[[ ! -e absent ]]
}

@test "the output is private, and follows no link that another user planted" {
	read -ra traps <<<"$(size 'link dangling' 'fresh link dangling stream hard file')"
	run -0 --separate-stderr stress record_over_traps "${traps[@]}"
	assert_output "$(printf '%s 600 root regular file\n' "${traps[@]}")"$'\nvictim precious'
}

# This lasts until the machine stops, so it comes last.
@test "lockdown forbids registers, as it does for perf, and nothing else" {
	[[ $LAB_KERNEL != debug ]] || skip "lockdown would forbid the scan for leaks"
	guest sh -c 'echo confidentiality >/sys/kernel/security/lockdown'
	run ! guest perf_record -I -e cycles:u true
	assert_refused 255 lockdown pmurec -I -e cycles:u touch ran
	guest pmurec -g -e cycles:u -c 200003 spin 5000000
	assert_that "$(names | count '$3 == "spinner"') >= 10"
}
