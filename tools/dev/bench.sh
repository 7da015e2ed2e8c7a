#!/usr/bin/env bash
# ./dev bench DIR...                 compare with spirv-opt; also `scaling` and `startup DIR`
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_bench
[[ ${1:-} == scaling || ${1:-} == startup ]] || set -- sets "$@"
exec "$root/build/bench/sinter_bench" "$@"
