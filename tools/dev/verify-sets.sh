#!/usr/bin/env bash
# ./dev verify-sets DIR...           run sinter verify on every shader, and count the verdicts
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_cli
choose_driver
export PYTHONPATH="$root"
exec python3 -m tools.verify.sets --sinter "$root/build/sinter" --jobs "$jobs" "$@"
