#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# What a tab offers in bash.

setup_file() {
	"$BATS_TEST_DIRNAME/../../scripts/setup" completion
}

setup() {
	bats_load_library bats-support
	bats_load_library bats-assert
	root=$BATS_TEST_DIRNAME/../..
}

# offers COMMAND_LINE WORD...: the words are the line as bash breaks it up, which is at ':' too.
offers() {
	PATH=$root/build/bin:$PATH bash -c '
		source /usr/share/bash-completion/bash_completion
		source "$0"
		COMP_LINE=$1 COMP_POINT=${#1} COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
		_pmusamp "$2"
		echo "${COMPREPLY[*]}"' "$root/packaging/completion.bash" "$@"
}

@test "after an event with modifiers, only what follows the colon is replaced" {
	run offers 'pmurec -e cycles:s,taken-b' pmurec -e cycles : s,taken-b
	assert_output s,taken-branches
}

@test "the value of a long option is not completed as a command" {
	run offers 'pmurec --freq ech' pmurec --freq ech
	assert_output ''
	run offers 'pmurec -g ech' pmurec -g ech
	assert_output --partial echo
}
