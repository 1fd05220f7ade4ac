# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fetch from Debian suites that the machine doesn't list, leaving its own apt state alone.

# debian_codename: print the machine's release, such as bookworm.
debian_codename() {
	sed -n 's/^VERSION_CODENAME=//p' /etc/os-release
}

# debian_mirror: print the address from which the machine gets its own release.
debian_mirror() {
	local mirror

	# shellcheck disable=SC2016 # apt expands $(REPO_URI).
	mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' \
		"Codename: $(debian_codename)" | sed -n 1p)
	if [[ -z $mirror ]]; then
		echo "apt knows no Debian mirror: run 'apt-get update'." >&2
		return 1
	fi
	echo "$mirror"
}

# private_apt DIRECTORY PROGRAM ARGUMENT...: run apt-get or apt-cache on DIRECTORY's sources.
private_apt() {
	local dir=$1 program=$2

	shift 2
	"$program" -o "Dir::Etc::SourceList=$dir/sources.list" -o Dir::Etc::SourceParts=/dev/null \
		-o "Dir::State::Lists=$dir/lists" -o Dir::State::Status=/dev/null \
		-o "Dir::Cache=$dir/cache" -o "APT::Sandbox::User=$(id -un)" "$@"
}

# private_apt_init DIRECTORY SUITE [TYPE...]: index SUITE in DIRECTORY, which is an absolute path.
# TYPE is deb (the default) or deb-src.
private_apt_init() {
	local dir=$1 suite=$2 keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror type

	shift 2
	mirror=$(debian_mirror) || return
	mkdir -p "$dir/lists/partial" "$dir/cache/archives/partial"
	for type in "${@:-deb}"; do
		echo "$type [signed-by=$keyring] $mirror $suite main"
	done >"$dir/sources.list"
	private_apt "$dir" apt-get -qq --error-on=any update
}
