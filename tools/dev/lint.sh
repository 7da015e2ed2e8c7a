#!/usr/bin/env bash
# ./dev lint [PATH...]               check warnings, formatting, includes and scripts
# shellcheck source=tools/dev/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tools/dev/platforms/common.sh
source "$root/tools/dev/platforms/common.sh"

need_packages git clang-format flake8 mypy shellcheck

# From release 22, clang-tidy passes over system headers, and takes less than half the time.
clang_tidy="$root/.deps/tidy/bin/clang-tidy"
if ! command -v micromamba >/dev/null; then
  need_packages clang-tidy
  clang_tidy=clang-tidy
elif [[ ! -x $clang_tidy ]]; then
  say "installing conda-forge's clang-tidy in .deps/tidy"
  conda_install "$root/.deps/tidy" clang-tools=22 clang-22
fi

mapfile -t paths < <(git ls-files --full-name --cached --others --exclude-standard -- "${@:-$root}")
((${#paths[@]})) || die "git lists no files to check"
cd "$root" || exit

failed=()

# check NAME PATTERN COMMAND...: runs the command on the files whose paths match.
check() {
  local path files=()
  for path in "${paths[@]}"; do
    if [[ -f $path && $path =~ $2 ]]; then files+=("$path"); fi
  done
  ((${#files[@]})) || return 0
  say "$1"
  "${@:3}" "${files[@]}" || failed+=("$1")
}

# node_tool PROGRAM ARGUMENT...
node_tool() {
  local modules="$root/.deps/node/node_modules"
  command -v npm >/dev/null || need_packages npm
  [[ -x $modules/.bin/$1 ]] || npm install --silent --no-audit --no-fund --prefix "$root/.deps/node" \
    eslint@9 @eslint/js@9 typescript@5.9 @types/node@20 >&2
  NODE_PATH="$modules" "$modules/.bin/$1" "${@:2}"
}

# rust_tool COMMAND...: Debian's Rust is too old for the crate.
rust_tool() {
  if ! command -v cargo-clippy >/dev/null; then use_conda_tool rust=1; fi
  "$@"
}

# These two take whole projects, whichever files are named. DOCS_RS spares building the library.
check_types() { node_tool tsc --project tools/lint; }
clippy() {
  DOCS_RS=1 rust_tool cargo clippy --quiet --all-targets --target-dir build-rust -- --deny warnings
}

# The release build treats warnings as errors, and generates the headers that clang-tidy needs.
build release

check clang-format '\.[ch](pp)?$' clang-format --dry-run --Werror
check includes '^(include|src|apps)/.*\.[ch]pp$' python3 tools/lint/includes.py
say symbols
python3 tools/lint/includes.py --symbols build || failed+=(symbols)
check flake8 '\.py$' flake8 --max-line-length 100
check mypy '\.py$' mypy --strict --explicit-package-bases --no-error-summary
check shellcheck '\.sh$|^dev$|^\.ci/run$' shellcheck --external-sources
check eslint '\.c?js$' node_tool eslint --config tools/lint/eslint.config.cjs
check typescript '\.(js|ts)$' check_types
check rustfmt '\.rs$' rust_tool rustfmt --check --edition 2021
check clippy '\.rs$' clippy
# No target of this build compiles the files for Windows.
mapfile -t paths < <(printf '%s\n' "${paths[@]}" | grep -v '^apps/platform/windows/')
check clang-tidy '\.cpp$' python3 tools/lint/tidy.py --clang-tidy "$clang_tidy" --build build \
  --jobs "$jobs"

((${#failed[@]} == 0)) || die "failed: ${failed[*]}"
