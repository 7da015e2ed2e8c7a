#!/usr/bin/env bash
# ./dev fuzz TARGET [--seconds N]    fuzz `spirv` or `text`; further arguments go to libFuzzer
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"

target="${1:-}"
[[ $target == spirv || $target == text ]] || die "the fuzz targets are spirv and text"
shift
seconds=60
if [[ ${1:-} == --seconds ]]; then
  seconds="${2:-}"
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || die "--seconds needs a positive number"
  shift 2
fi

need_packages clang libclang-rt-dev
build release sinter_write_seeds
build fuzz "${target}_fuzzer"

# The corpus grows from run to run.
work="$(build_dir fuzz)"
mkdir -p "$work/corpus/$target" "$work/findings"
"$root/build/tests/fuzz/sinter_write_seeds" "$work/seeds" "$root/tests" "$root/examples"
exec "$work/tests/fuzz/${target}_fuzzer" -max_total_time="$seconds" -max_len=16384 -timeout=30 \
  -artifact_prefix="$work/findings/$target-" -print_final_stats=1 "$@" \
  "$work/corpus/$target" "$work/seeds/$target" "$root/tests/fuzz/regressions/$target"
