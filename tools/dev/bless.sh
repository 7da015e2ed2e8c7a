#!/usr/bin/env bash
# ./dev bless                        rewrite the expectations of tests/passes, the state schema and the chart; read the diff after
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

export SINTER_BLESS=1
(cd "$root" && python3 -B -m tools.docs.chart)
"$root/dev" test passes
GTEST_FILTER='Schema.*' exec "$root/dev" test lower
