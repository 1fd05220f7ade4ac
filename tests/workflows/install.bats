#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The packages, and `make install` from a clone, each run the headline command away from the checkout.
# shellcheck disable=SC2154,SC2016 # root comes from the harness, and an inner shell expands.

load ../vm/lib/harness

setup() {
	enter_test_directory
	git clone -q "$root" "$BATS_TEST_TMPDIR/clone"
	headers=$("$root/tests/lab/build-kernel" "$LAB_KERNEL")/build
	release=$(guest uname -r)
}

# headline BINDIR: with no module loaded, and none to be found but in ./tree.
headline() (
	set -e
	rmmod pmusamp
	rm -f /run/modprobe.d/lab.conf
	mount --bind tree/lib/modules/* "/lib/modules/$(uname -r)"
	"$1/pmurec" -o perf.data -e cycles:s -j ind_call -a netload 5000
	umount "/lib/modules/$(uname -r)"
	"$1/pmureport" --branches
)

assert_headline_runs() {
	depmod -b tree "$release" 2>/dev/null
	rm -rf "$BATS_TEST_TMPDIR/clone"
	run -0 guest headline "$1"
	assert_output --partial process_backlog
}

# completions COMMAND_LINE: what a tab at its end offers.
completions() {
	PATH=$PWD/tree/usr/bin:$PATH bash -c '
		source /usr/share/bash-completion/bash_completion
		source tree/usr/share/bash-completion/completions/pmurec
		COMP_LINE=$0 COMP_POINT=${#0}
		read -ra COMP_WORDS <<<"$0"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_pmusamp "${COMP_WORDS[0]}"
		echo "${COMPREPLY[*]}"' "$1"
}

@test "make install from a clone" {
	make -s -j "$(nproc)" -C "$BATS_TEST_TMPDIR/clone" install DESTDIR="$PWD/tree" PREFIX=/opt/pmu \
		KDIR="$headers" KERNEL_RELEASE="$release"
	assert [ -s tree/opt/pmu/share/man/man1/pmustat.1 ]
	assert_headline_runs tree/opt/pmu/bin
}

@test "the Debian packages" {
	make -s -C "$BATS_TEST_TMPDIR/clone" deb >/dev/null
	lintian --fail-on error "$BATS_TEST_TMPDIR"/clone/build/deb/*.changes
	for package in "$BATS_TEST_TMPDIR"/clone/build/deb/pmusamp-{dkms,tools}_*.deb; do
		dpkg-deb --extract "$package" tree
	done

	assert_equal "$(completions 'pmurec -j any,ind_')" 'any,ind_call any,ind_jmp'
	assert_equal "$(completions 'pmustat -e instr')" instructions
	assert_equal "$(completions 'pmureport --transa')" --transactions

	# What DKMS does with a package that gives no command of its own.
	source=$(echo "$PWD"/tree/usr/src/pmusamp-*)
	assert grep -qx 'PACKAGE_VERSION="[0-9.]*"' "$source/dkms.conf"
	make -s -j "$(nproc)" -C "$headers" M="$source"
	install -D -t "tree/lib/modules/$release/updates/dkms" "$source/pmusamp.ko"
	assert_headline_runs tree/usr/bin
}
