#!/usr/bin/env bash
# adopt_test.sh BUILD_DIR: installs the build, moves it, and uses it.
# shellcheck source=tests/adopt/checks.sh
source "$(dirname "$0")/checks.sh"

prefix="$scratch/moved here"
cmake --install "$1" --prefix "$scratch/installed" >/dev/null
mv "$scratch/installed" "$prefix"

check_installation
check subproject_is_the_library_alone
((failures == 0))
