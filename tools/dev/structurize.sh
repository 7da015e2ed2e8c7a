#!/usr/bin/env bash
# ./dev structurize DIR... | growth  remove shaders' merges and check the results; or time large graphs
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

if [[ ${1:-} == growth ]]; then
  build release sinter_goto_growth
  exec "$root/build/tests/random/sinter_goto_growth" "${@:2}"
fi
build release sinter_cli
choose_quick_driver
export PYTHONPATH="$root" PATH="$conda/bin:$PATH"
exec python3 -m tools.verify.structurize --sinter "$root/build/sinter" --jobs "$jobs" "$@"
