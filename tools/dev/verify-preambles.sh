#!/usr/bin/env bash
# ./dev verify-preambles DIR...      hoist from every pipeline, and verify both forms of preamble
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_cli
choose_quick_driver
# Debian's validator refuses whatever Slang compiled.
PATH="$conda/bin:$PATH"
export PYTHONPATH="$root"
exec python3 -m tools.verify.preambles --sinter "$root/build/sinter" --jobs "$jobs" "$@"
