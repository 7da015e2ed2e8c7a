#!/usr/bin/env bash
# ./dev soak-blend [--count N]       check lowered blending on random state; also `formats`, `bake`
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_blend_soak
choose_quick_driver
[[ ${1:-} == formats || ${1:-} == bake ]] || set -- random "$@"
exec "$root/build/tests/blend/sinter_blend_soak" "$@"
