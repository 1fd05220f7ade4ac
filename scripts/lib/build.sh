# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154 # common.sh sets root.
# Bring the checkout's programs and modules up to date, at almost no cost when they are.

# make_if_stale NAME SOURCE... -- MAKE_ARGUMENT...: Kbuild takes seconds to find nothing to do.
make_if_stale() (
	local stamp=build/$1.stamp sources=()

	cd "$root" || exit
	while shift && [[ $1 != -- ]]; do
		[[ ! -e $1 ]] || sources+=("$1")
	done
	shift

	mkdir -p build
	exec {lock}>"$stamp.lock"
	flock "$lock"
	[[ ! -e $stamp || -n $(find "${sources[@]}" -newer "$stamp" -print -quit) ]] || exit 0
	touch "$stamp.new"
	logged "$root/${stamp%.*}.log" make -j "$(nproc)" "$@"
	mv "$stamp.new" "$stamp"
)

build_programs() {
	make_if_stale programs Makefile include user tests -- programs test-programs
}

# build_modules VERSION KERNEL_DIRECTORY: leave both modules under build/kernel-VERSION.
build_modules() {
	make_if_stale "kernel-$1" Makefile Kbuild include kmod tests "$2/ready" -- \
		module test-module KDIR="$2/build" MODULE_DIR="build/kernel-$1"
}
