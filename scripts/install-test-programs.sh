#!/bin/sh
# Installs the programs that tests run. System programs come from apt, if it needs no
# password, and the others go into .cache/tools. The tests of a program that is still
# missing are skipped, or in CI fail.
#
#	install-test-programs.sh        what "make test" needs
#	install-test-programs.sh long   also Firefox and the tool of every preset, for "make test-long"
set -u
cd "$(dirname "$0")/.." || exit 1
tier=${1:-fast}
if [ "$tier" != fast ] && [ "$tier" != long ]; then
	echo "usage: $0 [long]" >&2
	exit 2
fi
tools=$PWD/.cache/tools
PATH=$PATH:$tools/bin
failed=

has() { command -v "$1" >/dev/null; }

fail() {
	echo "Could not install $*. The tests that need it will be skipped, or in CI fail." >&2
	failed=yes
}

# pinned prints the package that each of the presets' lines "$1 install ..." names with a version.
pinned() { sed -n "s/.*$1 install.* \([^ ]*[@=]v\{0,1\}[0-9][0-9.]*\).*/\1/p" internal/presets/install.yaml; }

# install runs the function $1 on those of the other arguments that it has not installed before.
install() {
	installer=$1 new=
	shift
	for package; do
		grep -qsxF "$package" "$tools/installed" || new="$new $package"
	done
	[ -n "$new" ] || return 0
	echo "Installing$new into .cache/tools." >&2
	if $installer $new >/dev/null; then
		printf '%s\n' $new >>"$tools/installed"
	else
		fail $new
	fi
}

from_conda() {
	conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
	action=install
	if [ ! -d "$tools/conda-meta" ]; then
		action=create
		rm -rf "$tools"
	fi
	"$conda" $action --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "$@"
}

from_npm() { npm install --global --prefix "$tools" --ignore-scripts --no-audit --no-fund --loglevel=error "$@"; }

from_go() {
	program=${1##*/}
	built=$PWD/.cache/${program%@*}-${program#*@}/${program%@*} # where the Makefile builds its linter
	if [ -x "$built" ]; then
		mkdir -p "$tools/bin" && cp "$built" "$tools/bin"
	else
		# Without optimisation they compile in about two thirds of the time, and the tests' projects are tiny.
		GOBIN=$tools/bin CGO_ENABLED=0 go install -gcflags='all=-N -l -dwarf=false' -ldflags=-w "$1"
	fi
}

missing_packages() {
	has git || echo git
	has ssh-keygen || echo openssh-client
	has chromium || has chromium-browser || has google-chrome || echo chromium
	[ "$tier" = fast ] || has npm || echo npm
	[ "$tier" = fast ] || has firefox-esr || has firefox || echo firefox-esr
}

packages=$(missing_packages)
if [ -n "$packages" ] && has apt-get; then
	[ "$(id -u)" = 0 ] && as_root= || as_root="sudo -n"
	echo "Installing" $packages "for the tests." >&2
	{ $as_root apt-get update -qq &&
		$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages; } >/dev/null
fi
for package in $(missing_packages); do
	fail "$package"
done

if [ "$tier" = long ]; then
	# The presets name no version of shellcheck or eslint: users get their system's or their project's.
	install from_conda actionlint==1.7.12 $(pinned pip) shellcheck==0.11.0
	install from_npm $(pinned npm) eslint@9.39.1
	for package in $(pinned go); do
		install from_go "$package"
	done
elif ! { has actionlint && has ruff && has pytest; }; then
	rm -f "$tools/installed"
	install from_conda actionlint==1.7.12 $(pinned pip)
fi

[ -z "$failed" ] || [ -z "${CI:-}" ]
