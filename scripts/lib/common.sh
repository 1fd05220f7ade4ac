# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034 # The variables are for the scripts that source this.
# What every script needs: where things are, and how to fail.

root=$(realpath "${BASH_SOURCE[0]%/*}/../..")
cache=$(realpath -m "${XDG_CACHE_HOME:-$HOME/.cache}/pmusamp")

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

# usage_error MESSAGE: the script defines usage().
usage_error() {
	say "$@"
	usage >&2
	exit 2
}

# logged LOG COMMAND...: run COMMAND, showing the end of its output only if it fails.
# Call it outside any condition, where `set -e` would not hold inside COMMAND.
logged() {
	local log=$1 status

	shift
	set +e
	(
		set -e
		"$@"
	) </dev/null &>"$log"
	status=$?
	set -e
	if ((status)); then
		tail -n 60 "$log" >&2
		die "failed; the whole log is in $log"
	fi
}
