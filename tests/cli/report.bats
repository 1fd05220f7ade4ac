#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# pmureport as a command, on a recording of the format's first version that must always open.
# A task in it is named </script>a;b and an escape sequence. Its copy of the vDSO is blanked.

load report

setup() {
	enter_empty_home
	cp "$BATS_TEST_DIRNAME/../data/version-1.data" perf.data
	mkdir empty
}

readonly samples=14 softirq_samples=1 odd_name='</script>a;b\x1b[1'

# report ARGUMENT...: with none of this machine's files to help.
report() {
	pmureport --symfs empty "$@"
}

# refuses STATUS TEXT ARGUMENT...: an error of one line that holds TEXT.
refuses() {
	run pmureport "${@:3}"
	assert_failure "$1"
	assert_output --partial -- "$2"
	assert_equal "${#lines[@]}" 1
}

# overwrite OFFSET BYTES
overwrite() {
	printf '%b' "$2" | dd of=perf.data bs=1 seek="$1" conv=notrunc status=none
}

@test "version 1 gives its counts, contexts and kernel names on any machine" {
	report -q --format json >report.json
	run jq -c '.events[] | [.name, .samples, .contexts.softirq.samples, .lost]' report.json
	assert_output "[\"cycles\",$samples,$softirq_samples,0]"
	run report -q --format folded --context softirq
	assert_line --regexp ';udp_sendmsg;.*;handle_softirqs;net_rx_action;'
}

@test "a file may come through a pipe or a redirection" {
	report -q >expected
	report -q -i - <perf.data | cmp expected
	report -q - < <(cat perf.data) | cmp expected
}

@test "a missing binary is reported once" {
	run --separate-stderr report --script
	assert_success
	# shellcheck disable=SC2154 # run sets it.
	assert_equal "$(grep -c "cannot read 'empty/tmp/netload'" <<<"$stderr")" 1
}

@test "a truncated file gives its whole records and says what is missing" {
	report -q --script -G >whole
	head -c -100 perf.data >no-trailer
	run report --script -G -o listing no-trailer
	assert_output --partial 'it has all its records, but part of the trailer'
	cmp whole listing

	head -c -5000 perf.data >short
	run report --script -G -o listing short
	assert_output --regexp 'truncated: the last [0-9]+ bytes of records are missing'
	assert [ -s listing ]
	assert_equal "$(grep -cvFxf whole listing)" 0
}

@test "a stream that ends within trace data is called truncated" {
	{ as_stream perf.data && record_header 66 8 && little_endian 8 64; } >stream
	run report stream
	assert_success
	assert_output --partial 'truncated within a record'
}

@test "a file whose recorder stored no size is read to its end" {
	truncate -s $(($(od -An -tu8 -j40 -N16 perf.data | sed 's/  */+/g'))) perf.data
	overwrite 48 '\0\0\0\0\0\0\0\0'
	run report
	assert_output --partial 'was not finished by its recorder'
	assert_output --partial ", $samples samples"
}

@test "foreign and damaged files get an error, and leave an earlier output alone" {
	echo earlier >out
	: >nothing
	head -c 50 perf.data >stub
	refuses 255 "cannot open 'absent'" -o out absent
	refuses 255 'Is a directory' -o out empty
	refuses 255 'is empty' -o out nothing
	refuses 255 'is not a recording' -o out "$BATS_TEST_FILENAME"
	refuses 255 'truncated within its header' -o out stub
	overwrite 16 '\1'
	refuses 255 'its list of events makes no sense' -o out
	assert_equal "$(<out)" earlier
}

@test "bad requests are refused by name" {
	refuses 129 "did you mean 'branches'" --brnches
	refuses 129 "did you mean 'context'" -s comm,contxt
	refuses 129 'percentage from 0 to 100' --percent-limit 101
	refuses 129 'need --script' -F comm
	refuses 129 'need --script' -g -G
	refuses 129 'exclude one another' --script --format json
	refuses 129 'exclude one another' --format text --script
	refuses 129 'shorten tables' --format folded --top 5
	refuses 129 "print limit ('10')" -g graph,0.5,10
	refuses 129 'stops before it starts' --time 2,1
	refuses 255 'has no transactions' --transactions
	refuses 255 'record with -W' -s weight
	refuses 255 'is the recording itself' -o perf.data
	refuses 255 'No space left on device' -q -o /dev/full
}

@test "names stay text in every format, and a pipe gets no colour" {
	local arguments

	for arguments in '-s comm' -g '--script --show-task-events' '--format json' '--format html'; do
		# shellcheck disable=SC2086 # They are several words.
		report -q $arguments >out
		refute grep -q $'\e' out
		assert grep -qF 'a;b' out
	done
	assert_equal "$(grep -o '</script>' out | wc -l)" 2
	run jq -r '.events[].tables.hot.rows[].comm' < <(report -q -s comm --format json)
	assert_line "$odd_name"
	report -q --format folded >stacks
	assert grep -qF "${odd_name/;/:};" stacks
}

@test "a terminal gets colour, but no binary output" {
	run script -qec 'pmureport -q' /dev/null
	assert_output --partial $'\e[33msoftirq'
	run script -qec 'pmureport -q --format pprof' /dev/null
	assert_failure 255
	assert_output --partial 'not for a terminal'
}

@test "slow input shows progress on a terminal" {
	as_stream perf.data >stream
	run script -qec '{ head -c 999 stream; sleep 1; tail -c +1000 stream; } | pmureport - >out' /dev/null
	assert_output --partial 'Reading: '
	assert grep -q ", $samples samples" out
}

@test "go tool pprof reads the profile and selects by context" {
	report -q --format pprof -o profile.gz
	run go tool pprof -symbolize=none -top -cum -sample_index=samples -relative_percentages \
		-tagfocus=context=softirq profile.gz
	assert_output --partial "100% of $softirq_samples total"
	assert_output --partial ' net_rx_action'
}

@test "the page draws, zooms, searches and switches context in Chromium" {
	report -q --format html -o page.html
	printf '<script>%s</script>' "$(<"$BATS_TEST_DIRNAME/report-page.js")" >>page.html
	timeout 120 chromium --headless --no-sandbox --disable-gpu --window-size=1200,900 \
		--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
		--dump-dom "file://$PWD/page.html" >dom 2>log 3>&-
	run sed -n 's/.*<pre id="verdict">\([^<]*\).*/\1/p' dom
	assert_output passed
}
