#!/usr/bin/env bash
# ./dev soak-link [--count N]        link and check random pipelines; also `sets DIR...`
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_link_soak
[[ -n ${VK_ICD_FILENAMES:-}${VK_DRIVER_FILES:-} ]] || use_lavapipe release
[[ ${1:-} == sets ]] || set -- random "$@"

# Compiling each shader is nearly all that lavapipe does here, and no shader is seen twice.
export GALLIVM_PERF="${GALLIVM_PERF-nopt}" LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true
exec "$root/build/tests/link/sinter_link_soak" "$@"
