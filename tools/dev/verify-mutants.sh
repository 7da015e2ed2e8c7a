#!/usr/bin/env bash
# ./dev verify-mutants DIR...        break shaders at random, and count how many verify catches
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_cli
choose_driver
PATH="$conda/bin:$PATH"
export PYTHONPATH="$root"
exec python3 -m tools.verify.mutants --sinter "$root/build/sinter" --jobs "$jobs" "$@"
