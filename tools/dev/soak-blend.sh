#!/usr/bin/env bash
# ./dev soak-blend [--count N]       check lowered blending on random state; also `formats`
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_blend_soak
[[ -n ${VK_ICD_FILENAMES:-}${VK_DRIVER_FILES:-} ]] || use_lavapipe release
[[ ${1:-} == formats ]] || set -- random "$@"

# Compiling each shader is nearly all that lavapipe does here, and no shader is seen twice.
export GALLIVM_PERF="${GALLIVM_PERF-nopt}" LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true
exec "$root/build/tests/blend/sinter_blend_soak" "$@"
