# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for pmurec, pmustat and pmureport. Options, events and filters come from the programs.

# _pmusamp_list WORDS: complete the last item of a list with commas.
_pmusamp_list() {
	local before=${cur%"${cur##*,}"}

	mapfile -t COMPREPLY < <(compgen -P "$before" -W "$1" -- "${cur##*,}")
	# Readline replaces only what follows the last ':', as in cycles:s,instr.
	__ltrim_colon_completions "$cur"
}

# _pmusamp_choices COMMAND...: the words that a program offers in place of one it doesn't know.
_pmusamp_choices() {
	"$@" '?????????' 2>&1 | sed -n 's/.*choose from: \(.*\)\.$/\1/p'
}

_pmusamp_events() {
	pmurec --list 2>/dev/null | awk '/^  [[:alnum:]_.-]+( |$)/ { print $1 }'
}

# _pmusamp_value PROGRAM: complete the value of the option in $prev, if it has one.
_pmusamp_value() {
	case ${1##*/}:$prev in
	pmurec:-e | pmurec:--event | pmustat:-e | pmustat:--event)
		_pmusamp_list "$(_pmusamp_events)"
		;;
	pmurec:-j | pmurec:--branch-filter | pmurec:--call-graph)
		_pmusamp_list "$(_pmusamp_choices "$1" --dry-run "$prev")"
		;;
	pmureport:-s | pmureport:--sort | pmureport:-F | pmureport:--fields | pmureport:--format | \
		pmureport:--context)
		_pmusamp_list "$(_pmusamp_choices "$1" "$prev")"
		;;
	*:-p | *:--pid | pmurec:-t | pmustat:-t | *:--tid) _pmusamp_list "$(cd /proc && echo [0-9]*)" ;;
	*:-o | *:--output | pmureport:-i | pmureport:--input) _filedir ;;
	pmurec:-[cCDFGkmu] | pmustat:-[CIrx]) ;;
	pmurec:--* | pmustat:--*) "$1" --help | grep -qF -- "$prev=" ;;
	*) return 1 ;;
	esac
}

_pmusamp() {
	# shellcheck disable=SC2034 # _init_completion sets them all
	local cur prev words cword split

	_init_completion -s -n : || return
	_pmusamp_value "$1" && return
	if [[ $cur == -* ]]; then
		_pmusamp_list "$("$1" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u)"
	elif [[ $1 == *pmureport ]]; then
		_filedir
	else
		mapfile -t COMPREPLY < <(compgen -c -- "$cur")
		compopt -o default
	fi
}

complete -F _pmusamp pmurec pmustat pmureport
