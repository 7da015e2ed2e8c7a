#!/usr/bin/env bash
# ./dev bench DIR...                 compare with spirv-opt; also `bake`, `create`, `flags`, `layer`, `link`, `machine`, `scaling`, `variants`, `state DIR` and `startup DIR`
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_bench
[[ ${1:-} =~ ^(bake|create|layer|link|machine|scaling|startup|state|variants)$ ]] || set -- sets "$@"
exec "$root/build/bench/sinter_bench" "$@"
