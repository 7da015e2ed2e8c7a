#!/usr/bin/env bash
# ./dev cross TARGET [--sample] [FOLDER...]  build and check windows, arm64, wasm or macos; compare its bytes with the host's
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tools/dev/platforms/common.sh
source "$root/tools/dev/platforms/common.sh"

target="${1:-}"
[[ $target =~ ^(windows|arm64|wasm|macos)$ ]] || die "name a target: windows, arm64, wasm or macos"
shift
preset="$target"
if [[ ${1:-} == --sample ]]; then
  [[ $target == windows ]] || die "only windows has --sample"
  preset=windows-sample
  shift
fi
[[ $target != macos || $# == 0 ]] || die "nothing here can run a program for macOS"
dir="$(build_dir "$preset")"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"; stop_wine' EXIT

# The tests' own shaders, and the examples under many names, so that they meet many states.
make_sample() {
  local source number
  mkdir "$1"
  "$root/build/sinter" opt -O0 --target-env vulkan1.3 \
    "$root"/{examples/lighting.*,tests/cases/*.comp} -o "$1/"
  cp "$root"/tests/api/released/*.spv "$1"
  for source in "$root"/tests/{cases,control-flow/valid,spirv/modules}/*.spvasm; do
    # Some need a newer assembler than Debian's.
    spirv-as "$source" -o "$1/$(basename "$source").spv" 2>/dev/null || continue
  done
  for number in {1..100}; do
    cp "$1/lighting.vert.spv" "$1/$number.vert.spv"
    cp "$1/lighting.frag.spv" "$1/$number.frag.spv"
  done
}

# compare_bytes PROGRAM FOLDER...
compare_bytes() {
  local folders=("${@:2}")
  build release sinter_cli sinter_digest
  if ((${#folders[@]} == 0)); then
    folders=("$scratch/sample")
    make_sample "${folders[0]}"
  fi
  "$root/build/tests/platforms/sinter_digest" "${folders[@]}" >"$scratch/host"
  "$runner" "$dir/tests/platforms/$1" "${folders[@]}" | tr -d '\r' >"$scratch/$target"
  grep -qv ' error: ' "$scratch/host" || die "found no shader that compiles"
  diff "$scratch/host" "$scratch/$target" || die "$target gives other bytes than the host"
  echo "$target: $(wc -l <"$scratch/host") results are the same as the host's," \
    "of which $(grep -c ' error: ' "$scratch/host") are refusals"
}

run_tests() {
  local env
  build "$preset" sinter_portable_tests
  SINTER_TO_VALIDATE="$scratch/modules" \
    ctest --test-dir "$dir" --output-on-failure --no-tests=error --parallel "$jobs"
  for env in "$scratch"/modules/*; do
    find "$env" -name '*.spv' -print0 | xargs -0 -n 1 -P "$jobs" \
      spirv-val --scalar-block-layout --target-env "$(basename "$env")"
  done
  build release sinter_cli
  python3 -B "$root/tests/platforms/commands_test.py" "$root/build" "$dir" "$runner"
}

PATH="$conda/bin:$PATH"
"use_$target"
case "$preset" in
  windows-sample)
    build "$preset" sinter_digest
    compare_bytes sinter_digest.exe "$@"
    ;;
  windows)
    build windows sinter_installed sinter_digest
    run_tests
    compare_bytes sinter_digest.exe "$@"
    make_zip
    ;;
  arm64)
    build arm64 sinter_cli sinter_opt_program sinter_digest
    run_tests
    compare_bytes sinter_digest "$@"
    ;;
  wasm)
    build wasm sinter_digest
    compare_bytes sinter_digest.js "$@"
    need_packages chromium
    package="$(make_npm_package)"
    build release sinter_cli
    "$root/tests/platforms/npm/try.sh" "$package" "$root/build/sinter"
    echo "$package"
    ;;
  macos) build macos sinter_shared sinter_cli sinter_opt_program ;;
esac
