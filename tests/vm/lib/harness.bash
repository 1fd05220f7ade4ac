# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every VM test file loads. A file that needs another boot defines its own setup_file.

bats_require_minimum_version 1.8.0
bats_load_library bats-support
bats_load_library bats-assert

# shellcheck source=tests/vm/lib/machine.bash
source "${BASH_SOURCE[0]%/*}/machine.bash"
# shellcheck source=tests/vm/lib/analysis.bash
source "${BASH_SOURCE[0]%/*}/analysis.bash"
# shellcheck source=tests/vm/lib/perf-versions.bash
source "${BASH_SOURCE[0]%/*}/perf-versions.bash"
# shellcheck source=tests/vm/lib/checks.bash
source "${BASH_SOURCE[0]%/*}/checks.bash"

setup_file() {
	# shellcheck disable=SC2119 # The usual boot takes no options.
	machine_start
}

teardown_file() {
	machine_stop
}

setup() {
	set -o pipefail
	enter_test_directory
}
