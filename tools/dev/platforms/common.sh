# shellcheck shell=bash disable=SC2034,SC2154
# For ./dev cross and ./dev adopt, after ../common.sh. Each use_TARGET installs that target's tools,
# and sets `runner` to what runs its programs.

# use_conda_tool PACKAGE=VERSION: it gets a prefix of its own, which goes first on the PATH.
use_conda_tool() {
  local prefix="$root/.deps/${1%=*}"
  if [[ ! -d $prefix/bin ]] && command -v micromamba >/dev/null; then
    say "installing conda-forge's $1 in .deps/${1%=*}"
    conda_install "$prefix" "$1"
  fi
  PATH="$prefix/bin:$PATH"
}

use_windows() {
  need_packages g++-mingw-w64-x86-64-posix wine wine64 googletest zip unzip
  runner=wine
  export WINEPREFIX="$root/.deps/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  if [[ ! -d $WINEPREFIX ]]; then
    mkdir -p "$WINEPREFIX"
    wineboot --init >/dev/null 2>&1
  fi
  # Wine's services keep the streams of the program that starts them, which would hold pipes open.
  wineserver --persistent=120 || true # It may be running already.
  wineboot >/dev/null 2>&1
}

# Only the server of our own prefix.
stop_wine() { [[ ${WINEPREFIX:-} != "$root/.deps/wine" ]] || wineserver --kill || true; }

use_arm64() {
  need_packages qemu-user googletest
  use_conda_tool zig=0.15
  runner=qemu-aarch64
}

use_macos() { use_conda_tool zig=0.15; }

use_wasm() {
  # The system's Node is the older, and so the better check.
  runner="$(command -v node || echo node)"
  use_conda_tool emscripten=4
}

# version_in BUILD_DIR
version_in() { sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$1/CMakeCache.txt"; }

# Prints the path of the zip.
make_zip() {
  local dir name
  build windows sinter_installed
  dir="$(build_dir windows)"
  name="sinter-$(version_in "$dir")-windows-x64"
  rm -rf "${dir:?}/$name" "$dir/$name.zip"
  cmake --install "$dir" --strip --prefix "$dir/$name" >/dev/null
  (cd "$dir" && zip --quiet --recurse-paths -X "$name.zip" "$name")
  echo "$dir/$name.zip"
}

# Prints the path of the packed file.
make_npm_package() {
  local dir
  build wasm sinter_npm_package
  dir="$(build_dir wasm)"
  echo "$dir/$(npm pack --silent --pack-destination "$dir" "$dir/npm")"
}
