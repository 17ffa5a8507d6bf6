#!/bin/sh
# Installs the programs that tests drive, where apt can do so without a password.
# The tests of a program that is still missing are skipped, or in CI fail.
set -u

missing() {
	command -v git >/dev/null || echo git
	command -v chromium >/dev/null || command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null || echo chromium
}

packages=$(missing)
if [ -n "$packages" ] && command -v apt-get >/dev/null; then
	[ "$(id -u)" = 0 ] && as_root= || as_root="sudo -n"
	echo "Installing" $packages "for the tests." >&2
	{ $as_root apt-get update -qq &&
		$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages; } >/dev/null
fi

for program in $(missing); do
	case $program in
	git) tests="the tests of --since and of churn" ;;
	*) tests="the browser tests" ;;
	esac
	if [ -n "${CI:-}" ]; then
		echo "Could not install $program, which $tests need." >&2
		exit 1
	fi
	echo "Could not install $program, so $tests will be skipped." >&2
done
