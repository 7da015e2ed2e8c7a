#!/usr/bin/env bash
# ./dev verify-preambles DIR...      hoist from every pipeline, and verify both forms of preamble
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_cli
[[ -n ${VK_ICD_FILENAMES:-} ]] || use_lavapipe release
export PYTHONPATH="$root"

# Compiling each shader is nearly all that lavapipe does here.
export GALLIVM_PERF="${GALLIVM_PERF-nopt}" LP_NUM_THREADS=0
exec python3 -m tools.verify.preambles --sinter "$root/build/sinter" --jobs "$jobs" "$@"
