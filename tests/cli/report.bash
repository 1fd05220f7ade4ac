# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What pmureport's tests on the host share.

bats_require_minimum_version 1.8.0
bats_load_library bats-support
bats_load_library bats-assert

# shellcheck source=tests/vm/lib/perf-versions.bash
source "${BASH_SOURCE[0]%/*}/../vm/lib/perf-versions.bash"

# Call it from setup. An empty home keeps perf's cache of binaries out of the test.
enter_empty_home() {
	set -o pipefail
	PATH=$BATS_TEST_DIRNAME/../../build/bin:$PATH
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
}

# little_endian BYTES NUMBER
little_endian() {
	local i

	for ((i = 0; i < $1; i++)); do
		printf '%b' "\\x$(printf %02x $(($2 >> 8 * i & 255)))"
	done
}

# record_header TYPE BODY_SIZE
record_header() {
	little_endian 6 "$1"
	little_endian 2 $(($2 + 8))
}

# part_of FILE OFFSET SIZE
part_of() {
	dd if="$1" iflag=skip_bytes,count_bytes skip="$2" count="$3" status=none
}

# as_stream FILE: print it in the pipe format, without its features. It has one event, with id 1.
as_stream() {
	local attrs data size

	read -r attrs _ data size < <(od -An -w32 -tu8 -j24 -N32 "$1")
	printf PERFILE2
	little_endian 8 16
	record_header 64 136
	part_of "$1" "$attrs" 128
	little_endian 8 1
	part_of "$1" "$data" "$size"
}

# compressed STREAM: print it with all its records inside one compressed record.
compressed() {
	tail -c +17 "$1" | zstd -q >payload
	head -c 16 "$1"
	record_header 81 "$(stat -c %s payload)"
	cat payload
}
