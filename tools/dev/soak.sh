#!/usr/bin/env bash
# ./dev soak [--count N] [--seed S]  check random programs (see --help); with no options, lowerings too
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_soak
choose_quick_driver
(($# == 0)) || exec "$root/build/tests/random/sinter_soak" "$@"

# With no options, lowered state is checked too, whatever becomes of the programs.
status=0
"$root/build/tests/random/sinter_soak" || status=1
"$root/dev" soak-blend || status=1
"$root/dev" soak-blend formats || status=1
"$root/dev" soak-raster || status=1
exit "$status"
