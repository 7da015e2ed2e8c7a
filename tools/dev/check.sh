#!/usr/bin/env bash
# ./dev check [--preset P] DIR...    optimise every valid shader, and validate the outputs
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

preset=release
if [[ ${1:-} == --preset ]]; then
  preset="${2:?--preset needs a name}"
  shift 2
fi

build "$preset" sinter_bench
exec "$(build_dir "$preset")/bench/sinter_bench" check "$@"
