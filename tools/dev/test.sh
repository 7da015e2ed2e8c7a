#!/usr/bin/env bash
# ./dev test [--preset P] [NAME...]  run the tests, or the named ones; P is a CMake preset
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

preset=release
if [[ ${1:-} == --preset ]]; then
  preset="${2:?--preset needs a name}"
  shift 2
fi

[[ " ${*:-report} " != *" report "* ]] || need_packages chromium
build "$preset" "${@/%/_test}"
cd "$root" || exit
names="$(IFS='|' && echo "${*:-.*}")"
exec ctest --preset "$preset" --parallel "$jobs" --tests-regex "^($names)\$"
