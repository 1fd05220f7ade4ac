#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The modifiers t, s and i, on the test module's work in each context.
# shellcheck disable=SC2016 # The conditions in single quotes are awk's.

load lib/harness

every_context=(kwork task 300 bh_disabled 300 softirq 300 hardirq 300 nested 100)

# seen EVENT: which of the test module's contexts the event has samples in.
seen() {
	samples | symbolize | where "\$6 == \"$1\" && \$7 ~ /_target_/" | column 7 |
		sed 's/_target_.*//' | distinct
}

# The kernel can't unwind from inside a retpoline.
named_chains() {
	chains | symbolize | where '$1 !~ /_thunk/'
}

@test "t, s and i split the samples by the kernel's own state" {
	needs pmu
	guest pmurec -c 50021 -e cycles:t,cycles:s,cycles:i "${every_context[@]}"
	assert_contexts cycles:
}

@test "one modifier excludes the other contexts" {
	needs pmu
	for expected in 't=bh_disabled task' s=softirq i=hardirq; do
		guest pmurec -c 50021 -e "cycles:${expected%=*}" "${every_context[@]}"
		assert_equal "$(seen "cycles:${expected%=*}")" "${expected#*=}"
	done
}

@test "modifiers add up, and none means all" {
	needs pmu
	guest pmurec -c 50021 -e cycles:si,cycles:ti,cycles:tsi,cycles "${every_context[@]}"
	assert_equal "$(seen cycles:si)" 'hardirq softirq'
	assert_equal "$(seen cycles:ti)" 'bh_disabled hardirq task'
	assert_equal "$(seen cycles:tsi)" 'bh_disabled hardirq softirq task'
	assert_equal "$(seen cycles)" 'bh_disabled hardirq softirq task'
}

@test "both the context and the privilege level must match" {
	needs pmu
	guest pmurec -c 50021 -e cycles:ut,cycles:kt,cycles:t \
		sh -c 'spin 5000000; kwork task 300 softirq 300'
	samples >all
	assert_equal "$(seen cycles:kt)" task
	assert_none "\$6 == \"cycles:kt\" && \$7 !~ $KERNEL_ADDRESS" all
	assert_none "\$6 == \"cycles:ut\" && \$7 ~ $KERNEL_ADDRESS" all
	names >named
	assert_equal "$(where '$3 == "spinner"' <named | column 2 | distinct)" 'cycles:t cycles:ut'
}

@test "every sample carries its context, filtered or not" {
	needs pmu
	guest pmurec -c 50021 -e cycles "${every_context[@]}"
	paste -d ' ' <(samples | symbolize | column 7) <(contexts) | where '/_target_/' |
		sed 's/_target_[^ ]* /=/' >pairs
	assert_equal "$(distinct <pairs)" 'bh_disabled=task hardirq=hardirq softirq=softirq task=task'
}

@test "events that differ only in context share a counter" {
	needs pmu
	# Eighteen events are more than any CPU has counters.
	events=$(echo {instructions,branches,taken-branches}:k{t,s,i,ts,ti,si})
	guest pmurec -c 200003 -e "${events// /,}" kwork nested 600
	samples >all
	assert_equal "$(column 6 <all | distinct)" "$(tr ' ' '\n' <<<"$events" | distinct)"
	assert_equal "$(count '$6 == "taken-branches:ksi"' <all)" "$(count '$6 ~ /^taken-branches:k[si]$/' <all)"
}

@test "cycles:s finds the network's receive path, and cycles:t its system calls" {
	needs pmu
	guest pmurec -g -c 50021 -e cycles:s netload 10000
	named_chains >softirq
	assert_that "$(count <softirq) >= 100"
	assert_all '/(^| )(handle_softirqs|__do_softirq) /' softirq
	assert_that "$(count '/ net_rx_action /' <softirq) >= 100"

	guest pmurec -g -c 50021 -e cycles:t netload 10000
	named_chains >task
	assert_that "$(count '/ __sys_sendto /' <task) >= 100"
	assert_none '/net_rx_action/' task
}

@test "ksoftirqd is in softirq while it serves one, and otherwise a task" {
	needs pmu
	guest pmurec -a -c 10007 -e cycles:t,cycles:s kwork ksoftirqd 200
	samples | symbolize | where '$1 ~ /^ksoftirqd/' >named
	assert_equal "$(where '$7 ~ /^softirq_target/' <named | column 6 | distinct)" cycles:s
	assert_that "$(count '$6 == "cycles:t"' <named) > 0"
}

@test "an idle CPU is in softirq or hardirq while it serves one" {
	needs pmu
	guest pmurec -a -c 2003 -e cycles:t,cycles:s,cycles:i sleep 1
	assert_equal "$(samples | where '$2 == 0' | column 6 | distinct)" 'cycles:i cycles:s cycles:t'
}

@test "pmurec -a -g -e cycles:i ls -R shows the timer interrupt's call chains" {
	needs pmu
	guest sh -c 'pmurec -a -g -e cycles:i ls -R /usr/include >/dev/null'
	named_chains >hardirq
	assert_that "$(count '/ hrtimer_interrupt .* asm_sysvec_apic_timer_interrupt /' <hardirq) >= 5"
	assert_all '/(^| )(asm_)?(sysvec_|common_interrupt)/' hardirq
}
