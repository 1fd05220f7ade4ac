# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Load this after the harness in a file whose tests each boot a machine of their own.

setup_file() {
	:
}

setup() {
	set -o pipefail
}

teardown() {
	machine_stop
}

# boot MODEL [LAB_OPTION...]
boot() {
	LAB_CPU=$1 machine_start --cpu "$@"
	enter_test_directory
}
