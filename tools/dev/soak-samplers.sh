#!/usr/bin/env bash
# ./dev soak-samplers [N [SEED]]     compare lowered samplers with the device's own; also `sets DIR...`
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

if [[ ${1:-} == sets ]]; then
  build release sinter_cli
  # Debian's validator refuses whatever Slang compiled.
  PATH="$conda/bin:$PATH" PYTHONPATH="$root" exec python3 -m tools.verify.samplers \
    --sinter "$root/build/sinter" --jobs "$jobs" "${@:2}"
fi
build release samplers_test
choose_quick_driver
SINTER_TRIALS="${1:-2000}" SINTER_SEED="${2:-0}" exec "$root/build/tests/samplers/samplers_test" \
  --gtest_brief=1
