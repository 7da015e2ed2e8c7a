#!/usr/bin/env bash
# ./dev prove [FILE...]              prove the rewrite rules, or those in the named files, with Z3
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

need_packages python3 z3
if (($# == 0)); then
  python3 -B "$root/tests/rewrite/prover_test.py" --quiet
  set -- "$root"/src/rewrite/rules/*.rules
fi
PYTHONPATH="$root" exec python3 -B -m tools.rules.prove "$@"
