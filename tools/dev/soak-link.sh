#!/usr/bin/env bash
# ./dev soak-link [--count N]        link and check random pipelines; also `sets DIR...`
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

build release sinter_link_soak
choose_quick_driver
[[ ${1:-} == sets ]] || set -- random "$@"
exec "$root/build/tests/link/sinter_link_soak" "$@"
