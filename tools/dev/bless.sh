#!/usr/bin/env bash
# ./dev bless                        rewrite the expectations of tests/passes; read the diff after
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

SINTER_BLESS=1 exec "$root/dev" test passes
