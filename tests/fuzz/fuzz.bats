#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# A short, seeded run of each fuzzer. FUZZ_RUNS=1000000 makes it a long one.

load ../cli/report

setup_file() {
	export root=$BATS_TEST_DIRNAME/../..
	make -s -C "$root" -j "$(nproc)" fuzzers
}

setup() {
	enter_empty_home
	mkdir seeds
}

# fuzz NAME RUNS OPTION...
fuzz() {
	G_SLICE=always-malloc "$root/build/fuzz/$1" -seed=1 -runs="${FUZZ_RUNS:-$2}" -timeout=30 \
		-malloc_limit_mb=256 -artifact_prefix="$root/build/fuzz/" "${@:3}" seeds
}

@test "no recording crashes the reader, hangs it or makes it allocate without bound" {
	cp "$root/tests/data/version-1.data" seeds/file
	as_stream seeds/file >seeds/stream
	compressed seeds/stream >seeds/compressed
	fuzz reader 1500
}

@test "no command line crashes the parser" {
	echo -n '-i f -g graph,0.5,caller -s comm,sym -n --percent-limit 1 --top 3 -b' >seeds/report
	echo -n '--script -F comm,+ip,-dso --time 1.5,2 --context task -C 0-3 --pid 1,2' >seeds/script
	echo -n '--format json --regs di,si --transactions -o f --symfs / -- file' >seeds/tables
	fuzz settings 20000 -max_len=200
}
